"""The replay, in a real browser."""

import re

import pytest

from browser import DESKTOP, END, ENTER, HOME, LEFT, PHONE, RIGHT, SHIFT, SPACE
from programs import DATA, ROOT, blizzard, write

ALL_STEPS = "--steps=strike,close-up,explosion,transform"
EXAMPLE = ROOT / "examples" / "chain-reaction.in"
CLEAN = DATA / "messy" / "clean.in"


@pytest.fixture
def show(page, tmp_path):
    def load(*arguments, **screen):
        blizzard("explain", *arguments, "--html", tmp_path / "page.html")
        page.set_screen(**{**DESKTOP, **screen})
        page.open(tmp_path / "page.html")
        return tmp_path / "page.html"

    yield load
    assert page.run("return performance.getEntriesByType('resource')") == []


@pytest.fixture(scope="module")
def largest(tmp_path_factory):
    folder = tmp_path_factory.mktemp("largest")
    blizzard("generate", "--output", folder, "--family=largest", "--count=1")
    return folder


def step(page):
    return page.run("return Number(scrub.value)")


def press(page, keys, held=None):
    page.press(keys, held)
    return step(page)


def is_playing(page):
    return page.find("#play").get_attribute("aria-pressed") == "true"


def every_step(page):
    """Scrubs backwards through the page, and returns each step's boards and scores in order."""
    return page.run("""
        document.querySelector('.player details').open = true;
        const seen = [];
        const all = (query) => [...document.querySelectorAll(query)].map((e) => e.textContent);
        for (let at = scrub.max; at >= 0; --at) {
          scrub.value = at;
          scrub.dispatchEvent(new Event('input'));
          seen.unshift([all('.cells pre'), all('.score')]);
        }
        return seen;""")


def colour_at(page, size, row, column):
    """A little above the cell's centre, clear of its number."""
    return page.run("""
        const [size, row, column] = arguments, canvas = document.querySelector('.frame canvas');
        const cell = canvas.width / (size + 0.2), copy = document.createElement('canvas');
        const pen = copy.getContext('2d');
        pen.drawImage(canvas, -Math.round(cell * (column + 0.6)), -Math.round(cell * (row + 0.25)));
        return pen.getImageData(0, 0, 1, 1).data.slice(0, 3).join();""", size, row, column)


def rulers_in_sight(page):
    """The numbers of the rows, and of the columns, that the first zoomed board shows."""
    return page.run("""
        const frame = document.querySelector('.frame'), box = frame.getBoundingClientRect();
        return ['.rows', '.columns'].map((ruler) => [...frame.querySelectorAll(ruler + ' span')]
          .filter((span) => {
            const {top, bottom, left, right} = span.getBoundingClientRect();
            return top >= box.top && bottom <= box.bottom && left >= box.left && right <= box.right;
          }).map((span) => Number(span.textContent)));""")


@pytest.mark.parametrize("family", ["largest", "deep-chain"])
def test_a_largest_case_fits_and_shows_just_what_the_engine_played(page, show, tmp_path, family):
    blizzard("generate", "--output", tmp_path / "t", "--family", family, "--size=49", "--count=1")
    assert show(tmp_path / "t", "--mistake=overflow-kept").stat().st_size < 2_000_000
    show(tmp_path / "t")
    blocks = blizzard("explain", tmp_path / "t", ALL_STEPS).stdout.split("\n\n")[:-1]
    expected = [[[board], [heading.replace("start", "0").split()[-1]]]
                for heading, board in (block.split("\n", 1) for block in blocks)]
    assert len(expected) > 300 and every_step(page) == expected


@pytest.mark.parametrize("trap, mistake", [
    ("simultaneous-7", "stack-cascade"), ("empty-cells-as-group", "empty-cells-as-group"),
    ("overflow-one-long", "overflow-one-long")])
def test_both_sides_open_at_the_first_difference_and_match_the_text(page, show, trap, mistake):
    arguments = [DATA / "traps" / f"{trap}.in", "--mistake", mistake]
    show(*arguments)
    first = step(page)
    spell = page.find("#spell").get_property("value")
    assert page.text(".lead").endswith(f"difference: spell {spell}, {page.text('#position')}.")
    assert page.texts(".mistake code") == [mistake] and press(page, HOME) == 0
    assert press(page, "d") == first
    blocks = blizzard("explain", *arguments, ALL_STEPS).stdout.split("\n\n")[2:-1]
    shown = every_step(page)[first - 1:]
    assert shown[0][0][0] == shown[0][0][1]
    press(page, "d")
    assert shown[1][0][0] != shown[1][0][1] or "1 kept off" in page.texts(".caption")[1]
    assert [boards for boards, _ in shown] == [
        ["\n".join(row[:38].strip() for row in rows), "\n".join(row[41:] for row in rows)]
        for rows in (block.split("\n")[1:] for block in blocks)]


@pytest.mark.parametrize("solution, lead, sides", [
    (["--source", DATA / "mistaken/stale-tail.c", "--time-limit=30"],
     r"Your program printed \d+\. First difference: spell \d+, step \d+\.", 2),
    (["--run=read n; echo 123456"], r"Your program printed 123456\.", 1),
    (["--run=read n; exit 7"], r"Your program crashed \(exit code 7\)\.", 1)])
def test_a_hunts_page_leads_with_the_verdict_and_copies_its_input(page, tmp_path, solution, lead,
                                                                  sides):
    blizzard("hunt", *solution, "--budget=600", "--html=a.html", cwd=tmp_path, code=1)
    page.open(tmp_path / "a.html")
    score = re.fullmatch(rf"Right answer (\d+)\. {lead}", page.text(".lead"))[1]
    assert blizzard("solve", text=page.copy(".replay .copy")).stdout == score + "\n"
    assert page.texts(".panel h3") == ["By the rules", "The program"][:sides]
    if sides == 2:
        assert page.texts(".mistake p")[:2] == [
            "stale-tail When the transform makes the line shorter, the old marbles after it stay.",
            "Fix Clear the rest of the board, or build a new one."]
    page.review(f"replay-{sides}")


def test_keys_buttons_and_play(page, show):
    show(CLEAN)
    assert [press(page, key) for key in (LEFT, RIGHT, RIGHT, LEFT)] == [0, 1, 2, 1]
    assert page.texts(".caption") == ["Strike up 1: 1 marble hit"]
    second = press(page, RIGHT, SHIFT)
    assert page.find("#spell").get_property("value") == "2"
    press(page, HOME + "e")
    assert page.text(".caption").startswith("Explosion 1")
    last = press(page, END)
    assert page.texts(".score") == ["20"] and press(page, RIGHT) == last
    assert page.run("play.click(); return [scrub.value, play.ariaPressed]") == ["0", "true"]
    for _ in range(2):
        page.click("#speed")
    page.wait(lambda: step(page) == last and not is_playing(page))
    page.click("#previous")
    assert step(page) == last - 1
    page.click("#spell")
    assert press(page, "2") == second
    page.reload()
    assert step(page) == second


def test_the_listed_keys_work_whichever_control_was_clicked(page, show):
    show(DATA / "traps/simultaneous-7.in", "--mistake=stack-cascade")
    first = step(page)
    assert "D first difference" in page.texts(".keys li")
    for control in ("#next", "#play", "#speed", "#scrub", ".frame", "#theme", "summary", ".copy"):
        page.click(control)
        assert [press(page, key) for key in (HOME, RIGHT, "d", LEFT)] == [0, 1, first, first - 1]
        # No time passes here, so play cannot reach the end.
        page.run("window.clock = performance.now; performance.now = () => 0")
        assert press(page, SPACE) == first and is_playing(page), control
        assert press(page, SPACE) == first and not is_playing(page), control
        page.run("performance.now = clock")
    page.tab_to("#previous")
    assert press(page, ENTER) == first - 1


def test_marbles_marks_and_themes_are_drawn(page, show):
    show(EXAMPLE)
    # Marbles 1, 2 and 3, and an empty cell.
    start = [colour_at(page, 5, *cell) for cell in [(1, 1), (2, 0), (1, 2), (0, 0)]]
    assert len(set(start)) == 4
    press(page, END)
    press(page, LEFT, SHIFT)
    struck = colour_at(page, 5, 1, 2)
    press(page, "e")
    assert len({*start, struck, colour_at(page, 5, 1, 1)}) == 6
    press(page, "t")
    dark_floor = colour_at(page, 5, 0, 0)
    show(EXAMPLE, dark=True)
    assert colour_at(page, 5, 0, 0) == dark_floor != start[3]


def test_a_phone_shows_both_boards_and_the_controls_together(page, show):
    show(EXAMPLE, "--mistake=no-chain-reaction", **PHONE)
    left, right, play = page.run("return [...document.querySelectorAll('.frame canvas, #play')]"
                                 ".map((element) => element.getBoundingClientRect())")
    assert left["top"] == right["top"] and left["right"] <= right["left"] < right["right"] <= 390
    assert left["bottom"] < play["top"] and play["bottom"] - left["top"] < 400


def test_a_large_board_zooms_to_the_difference_and_keeps_its_place(page, show, largest):
    show(largest, "--mistake=four-stay")
    row, column = map(int, re.findall(r"\d+", page.text(".difference"))[-2:])
    assert page.run("return zoom.getBoundingClientRect().bottom < innerHeight")
    page.press("z")
    rows, columns = rulers_in_sight(page)
    assert row in rows and column in columns and max(len(rows), len(columns)) < 20
    page.review("replay-zoomed")
    page.set_screen(**PHONE)
    assert row in rulers_in_sight(page)[0] and column in rulers_in_sight(page)[1]
    page.set_screen(**DESKTOP)
    page.run("document.querySelector('.frame').scrollTo(896, 64)")
    page.settle()
    moved = rulers_in_sight(page)
    page.press("t" + RIGHT)
    assert rulers_in_sight(page) == moved != [rows, columns]
    page.press("d")
    page.reload()
    assert rulers_in_sight(page) == [rows, columns]

    page.press("z" + HOME)
    marbles = {colour_at(page, 49, 0, column) for column in range(49)}
    page.click("#next-spell")
    page.click("#next-spell")
    assert page.text(".caption").startswith("Strike")
    assert {colour_at(page, 49, 20, column) for column in range(49)} & marbles, "it is dimmed"
    page.review("replay-large")


def test_a_name_with_markup_stays_text(page, show, tmp_path):
    name = "<!--<script></script><img src=x onerror=\"document.title='run'\">&amp;{{style}} 상어"
    write(tmp_path / "t", {f"{name}.in": EXAMPLE.read_text()})
    show(tmp_path / "t")
    assert page.texts("h1") == [name] and page.driver.title.startswith(name)
    assert page.texts("img") == [] and press(page, RIGHT) == 1
