"""The pages keep the user's place: through live updates, Back, a reload and signing in."""

import pytest

import course
from browser import BACKSPACE, ENTER, LEFT
from programs import DATA, blizzard, write
from scripted import OWNER, api, graded, server, submit  # noqa: F401 (two are fixtures)


def top_of(page, selector):
    return round(page.run("return document.querySelector(arguments[0]).getBoundingClientRect().top",
                          selector))


def rest(page):
    """Until the page has noted its position."""
    page.driver.execute_async_script("setTimeout(arguments[0], 500)")


def fill_class(api, size):
    for i in range(size):
        api.hand_in(f"s{i}", "%PDF", name="report.pdf")


def test_a_click_is_not_lost_to_an_update_while_the_button_is_down(page, server, api):
    submit(api, "wanted", ["x"])
    page.open(server.page(""))
    box = page.find("#batches td a").rect
    mouse = {"x": box["x"] + 5, "y": box["y"] + 20, "button": "left", "clickCount": 1}
    # From the moment that the page asks for its next update, no time passes until the release.
    page.run("""
        const send = fetch, now = performance.now.bind(performance);
        window.fetch = async (url, how) => {
          if (!url.endsWith('ListBatches') || window.answer) return send(url, how);
          const stopped = now();
          performance.now = () => stopped;
          addEventListener('click', () => performance.now = now);
          await new Promise((resolve) => window.answer = resolve);
          return send(url, how).finally(() => window.isAnswered = true);
        };""")
    page.wait(lambda: page.run("return !!window.answer"))
    submit(api, "newer", ["x"])
    page.devtools("Input.dispatchMouseEvent", type="mousePressed", **mouse)
    page.run("answer()")
    page.wait(lambda: page.run("return window.isAnswered"))
    rest(page)
    page.devtools("Input.dispatchMouseEvent", type="mouseReleased", **mouse)
    page.wait_for("wanted", "h1")


def test_an_update_leaves_inner_lists_the_focus_and_a_selection_alone(page, server, api):
    fill_class(api, 30)
    page.open(server.page("assignment=w"))
    page.run("""review.scrollTop = 300;
                window.link = review.querySelectorAll('a')[9];
                link.focus({preventScroll: true});
                getSelection().selectAllChildren(link);""")
    api.hand_in("zed", "%PDF", name="report.pdf")
    page.wait_for("zed", "#review")
    assert page.run("return [review.scrollTop, document.activeElement === link,"
                    "String(getSelection()).trim()]") == [300, True, "s9"]


@pytest.fixture
def mistaken(server, tmp_path):
    """The assignment "m", in which kim has a known mistake and amy has none."""
    blizzard("generate", "--family=trap", "--output=t", cwd=tmp_path)
    write(tmp_path, {"class/kim.py": course.MISTAKEN, "class/amy.py": course.RIGHT[".py"],
                     "s.yaml": "find_failing_board: true"})
    server.run("grade", "class", "--tests=t", "--assignment=s.yaml", "--id=m", "--no-sandbox",
               cwd=tmp_path)


def test_back_and_reload_return_to_the_same_row_under_a_likely_mistake(page, server, mistaken):
    row = "#cases tr:nth-child(9) a"
    for place in ("batch=m/kim", "assignment=m&submission=2"):
        page.open(server.page(place))
        page.wait_for("The likely mistake")
        page.run("document.querySelector(arguments[0]).scrollIntoView({block: 'center'})", row)
        rest(page)
        before = top_of(page, row)
        page.click(row)
        for move in (page.back, page.reload):
            move()
            page.wait_for("The likely mistake")
            rest(page)
            assert abs(top_of(page, row) - before) <= 1, (place, move)


def test_a_mistakes_link_brings_back_no_old_search(page, server, mistaken):
    page.open(server.page("assignment=m&student=amy"))
    page.find("#student").send_keys(BACKSPACE * 3)
    page.wait(lambda: page.texts("#grid a") == ["amy", "kim"])
    page.click("#mistakes a")
    assert page.texts("#grid a") == ["kim"] and page.value("#student") == ""


def test_signing_in_at_a_classs_address_lands_at_its_top(page, server, api):
    fill_class(api, 30)
    page.open(server.url + "/#assignment=w")
    page.find("#token").send_keys(OWNER + ENTER)
    page.wait_for("s29", "#grid a")
    rest(page)
    assert page.run("return scrollY") == 0


def test_back_returns_the_keyboard_to_its_row_of_the_grid(page, server, api):
    fill_class(api, 8)
    page.open(server.page("assignment=w"))
    page.tab_to("#grid > :nth-child(6) a")
    page.press(ENTER)
    page.wait_for("s5", "h1")
    page.back()
    assert page.run("return document.activeElement.matches('#grid > :nth-child(6) a')")


@pytest.mark.parametrize("stored", [True, False], ids=["live", "saved"])
def test_the_breadcrumb_keeps_the_filter(page, server, api, tmp_path, stored):
    submit(api, "b", ["a1", "a2", "b1", "b2"], wrong=lambda index: index % 2)
    server.run("results", "b", "--output", tmp_path / "saved.html", code=1)
    page.open(server.page("batch=b") if stored else tmp_path / "saved.html")
    page.click("#chip-VERDICT_WRONG_ANSWER")
    page.follow("b2")
    page.reload()
    page.click(".crumb")
    assert page.texts("#cases a") == ["a2", "b2"]


def test_another_version_opens_at_its_result_and_leaves_the_editor_alone(page, server, api):
    for output in (20, 0):
        graded(api, "kim", output, code=f"print({output})" + "\n#" * 50)
    page.open(server.link("w", "kim"))
    page.paste("#\n" * 300)
    page.run("source.scrollTop = 2000")
    page.follow("#1")
    assert 0 <= top_of(page, "#outcome") < 400 and page.run("return source.scrollTop") == 2000


def test_previous_is_there_after_a_reload(page, server, api):
    submit(api, "b", [f"c{i}" for i in range(700)], wrong=lambda index: index % 2)
    page.open(server.page("batch=b&verdict=VERDICT_WRONG_ANSWER"))
    for _ in range(2):
        page.click("#next-page")
    for first in ("c201", "c1"):
        page.reload()
        page.click("#previous-page")
        assert page.texts("#cases a")[0] == first
    assert page.texts("#previous-page") == []


@pytest.fixture
def replay(page, tmp_path):
    """A saved one of 100 spells, which is open."""
    board = (DATA / "messy/clean.in").read_text().splitlines()
    size = int(board[0].split()[0])
    write(tmp_path, {"a.in": "\n".join([f"{size} 100", *board[1:size + 1], *["1 1"] * 100])})
    blizzard("explain", "a.in", "--html=a.html", cwd=tmp_path)
    page.open(tmp_path / "a.html")


def test_a_reload_keeps_the_theme_and_the_speed(page, replay):
    page.click("#theme")
    page.click("#speed")
    page.reload()
    assert page.run("return document.documentElement.dataset.theme") == "dark"
    assert page.text("#speed") == "3×"


def shown_spell(page):
    return page.find("#scrub").get_attribute("aria-valuetext").split(",")[0]


def test_a_second_number_in_the_spell_box_replaces_the_first(page, replay):
    page.click("#spell")
    for keys, spell in [("73", 73), ("20", 20), (ENTER + "5", 5), (ENTER + "100", 100)]:
        page.press(keys)
        assert shown_spell(page) == f"spell {spell}"


def test_the_arrow_keys_move_the_caret_in_the_spell_box(page, replay):
    page.click("#spell")
    page.press("73" + LEFT + BACKSPACE)
    assert shown_spell(page) == "spell 3"
