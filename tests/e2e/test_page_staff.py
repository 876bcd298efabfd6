"""The staff's pages, served and saved, in a real browser."""

import re

import pytest

import course
from api import Api
from browser import ENTER, PHONE, RIGHT, SHIFT
from programs import DATA, SAMPLE, Server, blizzard, empty_board, wait_until, write
from web import post

OWNER = "owner-0123456789abcdef"
CLASS = {"class/kim.c": course.RIGHT[".c"], "class/s10.c": course.RIGHT[".c"] + "//",
         "class/s9.c": (DATA / "mistaken/stale-tail.c").read_text(),
         "class/two/a.py": "1", "class/two/b.py": "2",
         "groups.yaml": "groups: [{name: all, tests: '*', points: 100}]\nfind_failing_board: true"}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """A server with a class that has been regraded, in which kim has handed in twice."""
    folder = write(tmp_path_factory.mktemp("graded"), CLASS)
    blizzard("generate", "--family=trap", "--output=all", cwd=folder)
    write(folder, {"one/1.in": SAMPLE, "first/kim.c": "int main() {}"})
    server = Server(folder, http=True)
    try:
        for students, tests in [("first", "one"), ("class", "one"), ("class", "all")]:
            server.run("grade", students, "--tests", tests, "--id=week", "--no-sandbox",
                       "--assignment=groups.yaml", "--time-limit=30", cwd=folder)
        yield server
    finally:
        server.stop()


@pytest.fixture
def server(start_server):
    return start_server(http=True)


def submit(api, first, count, keep_open=False):
    """Every seventh case has a wrong answer."""
    for start in range(first, first + count, 1000):
        end = min(start + 1000, first + count)
        cases = [{"name": f"c{i}", "text": SAMPLE, "expected_score": 20 + (i % 7 == 0)}
                 for i in range(start, end)]
        api.SubmitCases(batch_id="b", first_index=start, labels={"week": "3"}, cases=cases,
                        keep_open=keep_open or end < first + count)


def names(page):
    return page.texts("#cases a")


def search(page, selector, text, is_done):
    page.find(selector).send_keys(text)
    page.wait(is_done)


def test_home_filters_and_follows_progress(page, server):
    page.open(server.url)
    assert page.text().count("None yet") == 2
    page.review("home-empty")
    api = Api(server)
    api.put(assignment_id="week")
    api.hand_in("kim", assignment_id="week")
    for i in range(30):
        api.SubmitCases(batch_id=f"old-{i}", cases=[{"text": SAMPLE}])
    submit(api, 0, 7, keep_open=True)
    page.wait_for("6 / 7", "#batches")
    assert "1 submission to grade" in page.text("#assignments")
    page.review("home")
    api.work()
    submit(api, 7, 7)
    page.wait_for("12 / 14", "#batches")
    page.wait_for("None waiting", "#assignments")

    page.click("#older")
    assert page.texts("#batches td a")[-1] == "old-0"
    search(page, "#prefix", "old-1", lambda: len(page.texts("#batches td a")) == 11)
    assert "None matches" in page.text("#assignments")
    page.reload()
    assert len(page.texts("#batches td a")) == 11
    page.open(server.url)
    search(page, "#label", "week=3", lambda: page.texts("#batches td a") == ["b"])
    search(page, "#state", "Open", lambda: "None matches" in page.text("#batches"))


def test_a_batch_is_paged_filtered_and_searched_under_its_address(page, server):
    api = Api(server)
    submit(api, 0, 50, keep_open=True)
    page.open(server.url + "/#batch=b")
    submit(api, 50, 2450)
    page.wait_for("Completed")
    assert page.texts(".chip b") == ["2,500", "2,142", "358"]
    assert names(page) == [f"c{i}" for i in range(100)]
    page.review("batch")
    page.click("#last-page")
    assert names(page)[::99] == ["c2400", "c2499"] and page.texts("#next-page") == []
    search(page, "#from", "1234" + ENTER, lambda: names(page)[0] == "c1234")

    page.tab_to("#chip-VERDICT_WRONG_ANSWER", SHIFT)
    page.press(ENTER)
    page.wait(lambda: names(page) == [f"c{i}" for i in range(0, 700, 7)])
    assert page.run("return document.activeElement.id") == "chip-VERDICT_WRONG_ANSWER"
    for button, first in [("#next-page", 700), ("#next-page", 1400), ("#previous-page", 700)]:
        page.click(button)
        assert names(page)[0] == f"c{first}"
    found = [f"c{i}" for i in range(0, 2500, 7) if "24" in str(i)]
    search(page, "#name", "24", lambda: names(page) == found)
    page.reload()
    assert names(page) == found

    page.set_screen(**PHONE)
    page.run("scrollTo(0, 300)")
    page.follow(found[10])
    assert page.text(".lead") == "Right answer 20. The answer file says 21."
    assert page.copy(".copy") == SAMPLE
    page.press(RIGHT)
    assert page.text(".caption").startswith("Strike")
    # A scroll just before Back is not saved as the list's, even in a browser that is busy.
    page.run("dispatchEvent(new Event('scroll')); history.back();"
             "for (const end = Date.now() + 300; Date.now() < end;);")
    page.wait(lambda: page.texts("#cases"))
    page.loaded()
    assert names(page) == found and page.run("return scrollY") == 300
    search(page, "#name", "x", lambda: "No case matches" in page.text("#cases"))


def test_a_case_shows_its_messages_and_a_long_replay_whole(page, server, tmp_path):
    blizzard("generate", "--output", tmp_path, "--family=largest", "--count=1")
    rows = (tmp_path / "001-largest.in").read_text().splitlines(True)
    (tmp_path / "001-largest.in").write_text("".join(["49 300\n", *rows[1:], *rows[50:] * 2]))
    write(tmp_path, {"bad.in": (DATA / "invalid/marble-4.in").read_text(),
                     "gap.in": (DATA / "warned/gap.in").read_text()})
    server.run("submit", ".", "--id=b", "--wait", cwd=tmp_path, code=1)
    page.open(server.url + "/#batch=b&case=1")
    assert "bad.in:3: row 2, column 2 holds 4" in page.text()
    Api(server).SubmitCases(batch_id="raw", cases=[{"text": "4 1"}])
    page.open(server.url + "/#batch=raw&case=0")
    page.wait_for("N is 4")
    assert page.copy(".copy") == "4 1"
    page.review("case-invalid")
    page.open(server.url + "/#batch=b&case=2")
    assert "Warning" in page.text() and page.texts(".player") != []
    page.open(server.url + "/#batch=b&case=0&step=9999")
    assert page.text(".score") == blizzard("solve", tmp_path / "001-largest.in").stdout.strip()
    assert page.run("return performance.getEntriesByType('resource').filter("
                    "({name}) => name.endsWith('Explain')).length") > 1


def check_class(page):
    """What the served page and the saved one both show."""
    assert page.texts("#grid a") == ["kim", "s9", "s10", "two"]
    assert page.texts(".tiles dd")[:2] == ["4", "2"]
    assert page.texts("#spread b")[-1] == "2"
    assert re.search(r"two\s+.*a.py, b.py", page.text("#review"))
    assert re.search(r"s9\s+100 / 100\s+\d\d(\.\d+)? / 100", page.text("#moved"))
    search(page, "#order", "Lowest", lambda: page.texts("#grid a")[:2] == ["two", "s9"])
    page.follow("stale-tail")
    assert page.texts("#grid a") == ["s9"]
    page.reload()
    page.tab_to("#grid a")
    page.press(ENTER)
    page.wait_for("s9", "h1")
    assert CLASS["class/s9.c"] in page.text("pre") and "stale-tail" in page.text(".mistake")
    page.click("#chip-VERDICT_WRONG_ANSWER")
    failed = names(page)
    assert any("stale-tail" in name for name in failed)
    assert page.find("#cases").rect["y"] < page.run("return scrollY + innerHeight")
    page.back()
    page.back()

    # A click on a failed cell opens that test.
    x, y = page.run("""
        const strip = document.querySelector('#grid svg');
        strip.scrollIntoView({block: 'center'});
        const box = strip.querySelector('.wrong').getBoundingClientRect();
        return [box.left + 2, box.top + 2];""")
    for kind in ("mouseMoved", "mousePressed", "mouseReleased"):
        page.devtools("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
        if kind == "mouseMoved":
            page.wait_for(f"{failed[0]}: Wrong answer", ".tip")
    page.wait_for(failed[0], "h1")
    assert re.match(r"Right answer \d+\. The program printed \d+", page.text(".lead"))


def download(page, folder, button, name):
    page.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
    page.click(button)
    wait_until(lambda: (folder / name).exists() and (folder / name).stat().st_size > 0)
    return (folder / name).read_bytes()


def test_a_class_leads_to_its_submissions_and_their_cases(page, graded):
    page.open(graded.url)
    page.follow("week")
    page.review("class")
    check_class(page)
    assert "First difference" in page.text(".lead")
    page.review("case")
    page.follow("s9")
    assert "A board that it fails" in page.text()
    page.review("submission")
    page.follow("week")
    page.follow("stale-tail ×")
    page.follow("kim")
    page.follow("#1")
    assert "Version #2 does" in page.text("#mark") and "int main() {}" in page.text("pre")


def test_the_downloads_are_the_commands_files(page, graded, tmp_path):
    page.open(graded.url + "/#assignment=week")
    for form, suffix in [("csv", "csv"), ("json", "json"), ("junit", "xml")]:
        graded.run("gradebook", "week", "--output", tmp_path / f"own.{suffix}")
        assert download(page, tmp_path, f"#download-{form}", f"week.{suffix}") == (
            tmp_path / f"own.{suffix}").read_bytes()
    download(page, tmp_path, "#download-html", "week.html")
    page.open(tmp_path / "week.html")
    assert page.texts("#grid a") == ["kim", "s9", "s10", "two"]
    assert post(graded, "GradingService/ExportGradebook", {"assignmentId": "week"})[0] == 400


def test_a_saved_class_is_the_same_page(page, graded, tmp_path):
    graded.run("gradebook", "week", "--output=a.html", "--output=a.csv", cwd=tmp_path)
    page.open(tmp_path / "a.html")
    page.review("class-saved")
    downloaded = download(page, tmp_path, "#download-csv", "week.csv")
    assert downloaded == (tmp_path / "a.csv").read_bytes()
    check_class(page)
    assert page.run("return performance.getEntriesByType('resource')") == []


def test_a_class_graded_without_a_server_is_saved_with_its_absentees(page, tmp_path):
    write(tmp_path, {"class/kim.py": "print(20)", "t/1.in": SAMPLE, "names.txt": "kim\nlee\n"})
    html = blizzard("grade", "class", "--tests=t", "--no-sandbox", "--roster=names.txt",
                    "--format=html", cwd=tmp_path).stdout
    page.open(write(tmp_path, {"a.html": html}) / "a.html")
    assert re.search(r"kim\s+1 / 1\s+lee\s+Missing", page.text("#grid"))
    page.follow("kim")
    assert names(page) == ["1"]


@pytest.mark.parametrize("stored", [False, True])
def test_a_saved_batch_has_the_first_failures_in_full(page, server, tmp_path, stored):
    wrong = [SAMPLE if i % 50 else empty_board(1 + i // 50) for i in range(1200)]
    write(tmp_path, {"all.in": "".join(wrong), "all.ans": "20\n" * 1200})
    command = ["submit", "--wait", "--id=b"] if stored else ["judge"]
    server.run(*command, "all.in", "--output=a.html", cwd=tmp_path, code=1)
    page.open(tmp_path / "a.html")
    assert page.texts(".chip b") == ["1,200", "1,176", "24"]
    assert page.text("h1") == ("b" if stored else "Results")
    page.click("#last-page")
    assert names(page)[-1] == "all#1200"
    page.click("#chip-VERDICT_WRONG_ANSWER")
    page.follow("all#951")
    assert page.copy(".copy") == empty_board(20)
    page.back()
    page.follow("all#1001")
    assert "does not have the case’s input" in page.text()
    page.review("case-saved")
    if stored:
        server.run("results", "b", "--index=7", "--output=one.html", cwd=tmp_path)
        page.open(tmp_path / "one.html")
        assert page.text("h1") == "all#8" and page.copy(".copy") == SAMPLE


def test_signing_in_and_the_states_of_loading_and_failure(page, start_server, tmp_path):
    server = start_server("--tokens", write(tmp_path, {"t": f"algo {OWNER}"}) / "t", http=True)
    submit(Api(server, OWNER), 0, 3)
    page.open(server.url + "/#batch=b")
    search(page, "#token", "한글" + ENTER, lambda: "not known" in page.text())
    page.review("sign-in")
    search(page, "#token", OWNER + ENTER, lambda: len(names(page)) == 3)
    page.reload()
    assert len(names(page)) == 3
    page.click("#sign-out")
    page.wait_for("Sign in")
    page.open(f"{server.url}/#token={OWNER}&batch=none")
    assert "Not found" in page.text("h1") and page.address == "#batch=none"
    page.review("not-found")

    server.kill()
    page.click(".brand")
    assert "did not answer" in page.text()
    page.review("failed")
    server.start()
    page.wait(lambda: page.texts("#batches td a") == ["b"])

    page.run_first("window.fetch = () => new Promise(() => {})")
    page.driver.refresh()
    page.wait_for("Loading")
    page.review("loading")


def test_the_check_of_looks_can_fail(page, server):
    page.open(server.url)
    page.run("Object.assign(theme.style, {color: '#aab', minHeight: 0})")
    with pytest.raises(AssertionError) as faults:
        page.review("spoilt")
    assert "contrast" in str(faults.value) and "to touch" in str(faults.value)


@pytest.mark.parametrize("language, limit, failure", [
    ("en", "over 1.5 s of CPU time", "The program ran out of time"),
    ("ko", "CPU 시간 1.5초 초과", "프로그램은 시간 제한을 넘었습니다")])
def test_a_failed_run_is_told_in_the_services_words(server, page, language, limit, failure):
    run = {"exceeded": "LIMIT_CPU_TIME", "allowed": 1.5}
    case = {"text": SAMPLE, "attempt": {"end": "END_TIME_LIMIT", "run": run}}
    assert post(server, "BatchService/SubmitCases",
                {"batchId": "b", "cases": [case], "judgeNow": True})[0] == 200
    page.set_language(language)
    page.open(f"{server.url}/#batch=b")
    page.wait_for(limit, "#cases")
    page.open(f"{server.url}/#batch=b&case=0")
    page.wait_for(f"{failure} ({limit}).")
    [stored] = Api(server).ListCaseResults(batch_id="b").results
    assert not stored.HasField("detail") and not stored.HasField("failure_text")
