"""A student's page, in a real browser, with a real worker."""

import re

import pytest

import course
from api import Api
from browser import DESKTOP, ENTER, PHONE, RIGHT, Page
from programs import DATA, SAMPLE, blizzard, results, write
from web import port_of

SETTINGS = """groups:
  - {name: open, tests: "sample", points: 10, visible: true}
  - {name: closed, tests: "quokka/*", points: 90}
due: 2099-03-01T23:59:00+09:00
"""
MARKUP = "<img src=x onerror=alert(1)></script>"


@pytest.fixture(scope="module")
def tests(tmp_path_factory):
    traps = {f"quokka/{path.name}": path.read_text() for path in (DATA / "traps").glob("*.in")}
    return write(tmp_path_factory.mktemp("tests"),
                 {**traps, "sample.in": SAMPLE, "assignment.yaml": SETTINGS})


@pytest.fixture
def server(start_server, tests):
    server = start_server(http=True, tokens=True)
    server.run("assign", "week", "--tests", tests)
    return server


def test_a_student_learns_why_and_the_class_page_follows(page, server, start_worker, tmp_path):
    with Page() as staff:
        staff.open(server.page("assignment=week"))
        staff.run("window.stillHere = true")
        staff.wait_for("Nobody has handed in yet")
        staff.review("class-empty")

        page.set_screen(**PHONE)
        page.open(server.link("week", "kim"))
        assert "handed in nothing" in page.text("#outcome") and "Due Mar" in page.text(".facts")
        page.review("student-empty")
        page.paste(course.MISTAKEN)
        page.wait(lambda: page.value("#language") == ".py")
        page.tab_to("#hand-in")
        page.press(ENTER)
        page.wait_for("Being judged")
        page.wait_for("cannot run Python just now")
        page.review("student-waiting")
        staff.wait_for("Queued", "#grid")

        start_worker(*server.flags)
        page.wait_for("of 100 points")
        page.wait_for("last written in", ".replay .mistake")
        assert "stack-cascade" in page.text(".mistake") and "quokka" not in page.text()
        right, printed = re.match(r"Right answer (\d+)\. Your program printed (\d+)\. First diff",
                                  page.text(".lead")).groups()
        board = page.copy(".replay .copy")
        assert blizzard("solve", text=board).stdout == right + "\n"
        assert f"got {printed}" in blizzard(
            "judge", "-", "--source", DATA / "mistaken/stack-cascade.py", text=board, code=1).stdout
        page.review("student-wrong")
        staff.wait_for("stack-cascade", "#mistakes")

        page.set_screen(**DESKTOP)
        page.click("#previous")
        before = page.text("#position")
        page.press(RIGHT)
        assert page.text("#position") != before
        page.drop(write(tmp_path, {"풀이.py": course.RIGHT[".py"]}) / "풀이.py")
        for _ in range(2):
            page.click("#hand-in")
        page.wait_for("100 of 100 points")
        assert len(page.texts("td a")) == 2
        assert page.texts(".mistake, .replay") == []
        staff.wait_for("100 / 100", "#grid")
        assert staff.run("return window.stillHere") and staff.errors() == []

    page.follow("#1")
    assert "Version #2 does" in page.text("#mark") and "stack-cascade" in page.text(".mistake")
    page.reload()
    assert course.MISTAKEN in page.text("pre")
    page.back()
    assert "100 of 100 points" in page.text() and "풀이.py" in page.text("h3")
    assert "blzlink" not in server.log()


def test_all_that_a_student_reads_is_in_korean_too(page, server, start_worker):
    start_worker(*server.flags)
    page.set_language("fr,ko-KR,en")
    page.open(server.link("week", "김철수"))
    page.click("#hand-in")
    assert "먼저" in page.text("#refusal")
    for program, told in [(course.MISTAKEN, "한꺼번에"), ("print(0)", "표준 입력에서")]:
        page.paste(program)
        page.click("#hand-in")
        page.wait_for(told, ".fix")
        words = page.run("""
            const copy = document.body.cloneNode(true);
            copy.querySelectorAll('script, noscript, pre, code, kbd, option, .brand').forEach(
                (element) => element.remove());
            const labels = [...copy.querySelectorAll('[aria-label]')].map((e) => e.ariaLabel);
            copy.querySelectorAll('*').forEach((element) => element.append(' '));
            return copy.textContent + labels.join(' ');""")
        names = {"week", "open", "closed", "sample", "python", "Main", "UTC", "GMT", "KST",
                 "MiB", "Python", "Java", "JavaScript", "Kotlin", "Rust"}
        assert set(re.findall("[A-Za-z]{3,}", words)) <= names
    assert page.run("return document.documentElement.lang") == "ko"
    page.review("student-korean")


def test_slips_are_explained_and_replace_nothing(page, server, tmp_path):
    page.open(server.link("week", "kim"))
    page.paste("it is a secret")
    page.click("#hand-in")
    assert page.text("#refusal") == "Choose its language."
    page.reload()
    assert page.find("#source").get_property("value") == "it is a secret"
    write(tmp_path, {"report.pdf": "%PDF", "empty.py": "", "big.py": "#" * 4_000_001})
    for name, told in [("report.pdf", "only report.pdf"), ("big.py", "over 4 MB"),
                       ("empty.py", "is empty")]:
        if page.texts(".files .chip"):
            page.click(".files .chip")
        page.find("#files").send_keys(str(tmp_path / name))
        page.click("#hand-in")
        assert told in page.text("#refusal")
    page.review("student-refused")
    assert Api(server).GetAssignment(assignment_id="week").assignment.submission_count == 0


def test_names_source_and_output_stay_text(page, server, start_worker):
    start_worker(*server.flags, languages="python,c")
    page.open(server.link("week", MARKUP))
    for program, told in [(f"input()\nprint({MARKUP!r})\nexit({MARKUP!r})", "Standard error"),
                          (f"int main() {{}}\n#error {MARKUP}", "does not compile")]:
        page.paste(program)
        page.click("#hand-in")
        page.wait_for(told, "#outcome")
        assert MARKUP in page.text("#outcome pre") and MARKUP in page.text(".facts")
        assert page.texts("img") == []
    for address in ("", "assignment=week", "assignment=week&submission=1"):
        page.open(server.page(address))
        assert MARKUP in page.text() and page.texts("img") == []
    page.follow("sample")
    assert MARKUP in page.text("pre") and page.texts("img") == []


def test_an_outage_loses_nothing_and_a_revoked_link_says_so(page, server):
    link = server.link("week", "kim")
    page.open(link)
    page.paste("print(1)")
    server.kill()
    page.find("#hand-in").click()
    page.wait_for("Trying again", "#remark")
    server.start()
    page.wait_for("Being judged")
    server.kill()
    page.wait_for("not answering", "#trouble")
    page.review("student-outage")
    server.start()
    page.wait(lambda: page.text("#trouble") == "")
    assert page.text("tbody tr").count("#") == 1
    server.run("links", "week", "--student=kim", "--revoke")
    page.wait_for("This link does not work")
    assert "print(1)" not in page.text()
    page.review("student-revoked")


def test_hand_in_goes_by_the_latest_version_of_any_device_and_counts_once(page, server,
                                                                          start_worker):
    start_worker(*server.flags)
    page.open(server.link("week", "kim"))
    page.paste(course.RIGHT[".py"])
    page.click("#hand-in")
    page.wait_for("100 of 100 points")
    api = Api(server)
    api.graded(api.hand_in("kim", "print(-1)", assignment_id="week"))
    page.run("""
        const send = window.fetch;
        window.fetch = async (url, how) => {
          const reply = await send(url, how);
          if (String(url).endsWith('CreateSubmission')) throw new TypeError('cut');
          return reply;
        };""")
    page.find("#hand-in").click()
    page.wait_for("Trying again", "#remark")
    page.reload()
    page.click("#hand-in")
    page.wait_for("stored once", "#remark")
    [row] = results("gradebook", "week", "--wait", *server.flags)
    assert (row["submission"], row["points"]) == ("3", 100)
    assert len(api.ListSubmissions(assignment_id="week").submissions) == 3


def test_the_page_tells_what_counts_and_how_long_one_may_hand_in(page, start_server, start_worker,
                                                                 tmp_path):
    server = start_server(http=True, tokens=True)
    write(tmp_path, {"1.in": SAMPLE, "assignment.yaml": "due: 2001-01-01 00:00\n"
                                                        "close: 2001-01-02 00:00\nmax_attempts: 2"})
    server.run("assign", "w", "--tests", tmp_path)
    start_worker(*server.flags)
    page.open(server.link("w", "kim"))
    page.paste("print(20)")
    page.click("#hand-in")
    page.wait_for("closed at 200", "#refusal")
    server.run("student", "w", "kim", "--due=2099-06-15 12:00")
    page.click("#hand-in")
    page.wait_for("1 of 1 points")
    assert re.search("Due Jun 15, 2099.*Closes Jun 15, 2099.*1 attempt left", page.text(".facts"),
                     re.S)
    page.paste("print(20")
    page.click("#hand-in")
    page.wait_for("This version does not count. Version #1 does: 1 / 1.", "#outcome")
    page.review("student-earlier-counts")
    server.run("student", "w", "kim", "--points=0.5")
    page.reload()
    assert "0.5 / 1" in page.text("#mark")


def test_another_sites_page_cannot_use_the_server(page, start_server):
    server = start_server(http=True)
    Api(server).put(assignment_id="week")
    page.open(start_server(http=True).url + "/healthz")
    page.devtools("Page.setBypassCSP", enabled=True)
    page.reload()
    outcomes = page.driver.execute_async_script("""
        const [url, done] = arguments, body = '{"assignmentId": "week"}';
        const json = {'Content-Type': 'application/json'};
        Promise.allSettled([{mode: 'no-cors'}, {headers: json}].map(
            (how) => fetch(url, {method: 'POST', body, ...how}))).then(
            (all) => done(all.map(({value}) => value?.ok ?? false)));
        """, server.url + "/blizzard.v1.GradingService/DeleteAssignment")
    page.devtools("Page.setBypassCSP", enabled=False)
    assert outcomes == [False, False] and "blocked by CORS" in str(page.errors())
    assert Api(server).GetAssignment(assignment_id="week").assignment.id == "week"
    page.open(f"http://rebound.test:{port_of(server)}/")
    assert "permission_denied" in page.text()
