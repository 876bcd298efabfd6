"""A course of three weeks from the browser alone, with a real server and a real worker."""

import csv
import os

import pytest

import course
from browser import DESKTOP, PHONE
from problems import SPLIT_RIGHT, SUMS, SUMS_RIGHT, SUMS_WRONG, split_problem
from programs import DATA, SAMPLE, results, wait_until, write

TOKENS = ("algo owners-token-0123456 owner\nalgo assistants-token-012 assistant 조교 Su\n"
          "algo readers-token-012345 reader\nalgo workers-token-012345 worker\n")
ROSTER = "학번,이름\n20260001,학생가\n20260002,학생나\n20260003,<b>학생나\n"
STATEMENT = "Print each **running** sum.\n\n<script>window.ran = true</script>\n"
SUMS_SETTINGS = ("rules: answers\ntitle: Running sums\nstatement: task.md\nmax_attempts: 5\n"
                 "due: 2020-03-01 23:59\nlate_penalty: 50\n")
WEEKS = {
    "week-1": {**SUMS, "task.md": STATEMENT, "assignment.yaml": SUMS_SETTINGS},
    "week-2": {**split_problem(), "unused.bin": os.urandom(3_500_000)},  # It needs an upload.
    "week-3": {"sample.in": SAMPLE, "2.in": (DATA / "traps/simultaneous-5.in").read_text()}}


class Visitor:
    """What the staff and the students do on the pages."""

    def __init__(self, page, server, folder):
        self.page, self.url, self.folder = page, server.url, folder
        page.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder))

    def sign_in(self, token):
        self.page.open(self.url)
        if self.page.texts("#sign-out"):
            self.page.click("#sign-out")
        self.page.find("#token").send_keys(token + "\n")
        self.page.wait_for("Assignments and batches")
        self.page.click("#course")

    def drop(self, selector, name, content):
        x, y = self.page.run("""const zone = document.querySelector(arguments[0]);
                                zone.scrollIntoView({block: 'center'});
                                const box = zone.getBoundingClientRect();
                                return [box.x + 20, box.y + 20]""", selector)
        path = write(self.folder, {name: content}) / name
        self.page.drop(path, x=x, y=y)

    def fill(self, selector, text):
        self.page.run("const box = document.querySelector(arguments[0]); box.value = arguments[1];"
                      "box.dispatchEvent(new Event('input'))", selector, text)

    def answer(self, asked, button="#confirm"):
        self.page.wait_for(asked, "dialog")
        self.page.click(button)

    def download(self, button, name):
        self.page.click(button)
        wait_until((self.folder / name).exists)
        with open(self.folder / name, encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def hand_in(self, program, result):
        self.fill("#source", program)
        self.page.click("#hand-in")
        self.page.wait_for(result, "#outcome")

    def open_cell(self, student, week):
        self.page.open(self.url + "/#course=")
        self.page.click(f"#totals tbody tr:nth-child({student}) td:nth-child({week + 2}) a")

    def decide(self, button, effect, **fields):
        for name, text in fields.items():
            self.fill(f"#{name}", text)
        self.page.click(button)
        self.answer(effect)
        self.page.wait(lambda: not self.page.texts(".working"))
        self.page.loaded()


def set_up(page, visitor):
    """Returns the students' links."""
    visitor.sign_in("assistants-token-012")
    page.review("course-empty")
    visitor.drop("#roster", "list.csv", ROSTER + "20260004,학생라\n")
    page.wait_for("Stored 4 students")
    for week, files in WEEKS.items():
        visitor.drop("#tests", f"{week}.zip", course.zipped(files))
        page.wait_for(f"{week} is stored")
        assert week in page.text("#totals")
    links = [row["url"] for row in visitor.download("#links", "links.csv")]
    visitor.drop("#roster", "list.csv", ROSTER)
    page.wait_for("학생라_20260004", "dialog")
    page.review("course-question")
    visitor.answer("Withdraw 1 student?")
    page.wait_for("1 withdrawn")
    return links


def do_the_work(page, visitor, links):
    page.open(links[0])
    assert "week-2" in page.text("#assignments") and "Total 0 / 7" in page.text(".facts")
    page.follow("Running sums")
    assert page.text("#statement strong") == "running" and "<script>" in page.text("#statement")
    assert page.run("return window.ran") is None and "5 attempts left" in page.text(".facts")
    assert "5 s, 1,024 MiB" in page.text("#task") and "1\n3" in page.text(".example")
    visitor.fill("#source", SUMS_RIGHT)
    page.click("#try-tests")
    page.wait_for("Accepted", "#trial")
    visitor.fill("#own-input", "40 2")
    page.click("#try-input")
    page.wait_for("40\n42", "#trial")
    assert "5 attempts left" in page.text(".facts") and "nothing yet" in page.text("#outcome")
    page.review("student-task")
    visitor.hand_in(SUMS_RIGHT, "1.5 of 3")

    page.follow("Your assignments")
    page.follow("week-3")
    assert "1 up, 2 down" in page.text("#statement")
    visitor.fill("#source", "print(7)")
    visitor.fill("#own-input", SAMPLE)
    page.click("#try-input")
    page.wait_for("Right answer 20. Your program printed 7.", "#trial .replay")
    page.review("student-trial")
    visitor.hand_in(course.RIGHT[".py"], "2 of 2")
    visitor.hand_in("print(20)", "1 of 2")

    page.set_language("ko")
    page.open(links[1])
    page.follow("week-3")
    assert "1이 위, 2가 아래" in page.text("#statement")
    page.review("student-task-korean")
    page.set_language("en")
    for link in links[1:3]:
        page.open(link + "&assignment=week-2")
        visitor.hand_in(SPLIT_RIGHT, "2 of 2")
    page.open(links[1] + "&assignment=week-1")
    visitor.hand_in(SUMS_WRONG, "1 of 3")
    page.open(links[3] + "&assignment=week-1")
    visitor.fill("#source", SUMS_RIGHT)
    page.click("#hand-in")
    page.wait_for("withdrawn", "#refusal")


def decide(page, visitor):
    visitor.open_cell(1, 1)
    visitor.decide("#extend", "1.5 / 3 → 3 / 3", due="2099-03-01T12:00", reason="ill")
    page.wait_for("Extension", ".facts")
    page.review("submission-decisions")
    visitor.open_cell(1, 3)
    visitor.decide("#count", "1 / 2 → 2 / 2", version="1")
    visitor.open_cell(3, 1)
    visitor.fill("#points", "2.5")
    page.click("#override")
    page.wait_for("Fill this in first: Reason")
    visitor.decide("#override", "none → 2.5 / 3", reason="on paper")
    page.review("student-without-work")
    visitor.open_cell(3, 2)
    visitor.decide("#withdraw", "2 / 2 → none", reason="copied")
    visitor.open_cell(2, 2)
    page.click("#withdraw")
    visitor.answer("2 / 2 → none", "#cancel")

    page.open(visitor.url + "/#assignment=week-1")
    lenient = {**WEEKS["week-1"], "assignment.yaml": SUMS_SETTINGS.replace("50", "25")}
    visitor.drop("#tests", "new.zip", course.zipped(lenient))
    visitor.answer("late_penalty: 50 -> 25")
    page.wait_for("Revision 2", "#history")
    page.click("#rejudge")
    visitor.answer("can lower marks")
    page.wait_for("Rejudging", "#history")
    page.wait_for("All graded")
    assert "조교 Su" in page.text("#history") and "Reason: on paper" in page.text("#history")
    page.review("class-controls")


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_course_runs_from_the_browser_alone(page, start_server, start_worker, tmp_path, screen):
    tokens = write(tmp_path, {"tokens": TOKENS}) / "tokens"
    server = start_server("--tokens", tokens, http=True)
    start_worker(server.flag, "--token-file", tokens)
    page.set_screen(**screen)
    visitor = Visitor(page, server, tmp_path)
    links = set_up(page, visitor)
    do_the_work(page, visitor, links)
    decide(page, visitor)

    page.follow("The course")
    expected = [("학생가_20260001", 5, 7), ("학생나_20260002", 3.5, 7), ("<b>학생나_20260003", 2.5, 5)]
    assert page.texts("#totals td:nth-child(-n+2)") == [
        text for name, points, most in expected for text in (name, f"{points} / {most}")]
    assert [(row["student"], row["points"], row["max_points"])
            for row in results("gradebook", server.flag, "--token-file", tokens)] == expected
    assert [(row["student"], float(row["points"]), float(row["max_points"]))
            for row in visitor.download("#download-csv", "totals.csv")] == expected
    page.review("course")
    page.open(links[0])
    assert "Total 5 / 7" in page.text(".facts")
    page.review("student-course")

    visitor.sign_in("readers-token-012345")
    for place in ("course=", "assignment=week-1", "assignment=week-1&person=20260001",
                  "assignment=week-3&person=20260003"):
        page.open(f"{server.url}/#{place}")
        assert "학생" in page.text("main")
        assert not page.texts("main button:not([id^=download], .copy, .replay *)"), place
