"""Finding things on the staff's pages, live and saved, without a mouse."""

import re

import pytest

from browser import ENTER
from programs import DATA, SAMPLE, write
from scripted import api, graded, server, submit  # noqa: F401 (two are fixtures)


@pytest.fixture(params=["live", "saved"])
def open_class(request, page, server, tmp_path):
    def show():
        saved = tmp_path / "saved.html"
        server.run("gradebook", "w", "--output", saved, code=None)
        page.open(saved if request.param == "saved" else server.page("assignment=w"))

    return show


def search(page, selector, text, rows, expected):
    page.run("document.querySelector(arguments[0]).select()", selector)
    page.press(text)
    page.wait(lambda: text in page.address.replace("+", " ") and page.texts(rows) == expected)


def test_the_most_failed_tests_are_in_text_and_lead_by_keys_to_a_case(page, api, open_class):
    for student, output in [("amy", 20), ("bob", 20), ("cho", 0)]:
        graded(api, student, output)
    open_class()
    assert [text.split() for text in page.texts("#hardest a")] == [
        ["t2", "2", "students"], ["t0", "1", "student"], ["t1", "1", "student"]]
    page.tab_to("#hardest a")
    page.press(ENTER)
    page.wait(lambda: page.texts("#grid a:first-child") == ["amy", "bob"])
    page.review("class-one-test")
    page.tab_to("#grid .hint")
    page.press(ENTER)
    page.wait_for("t2", "h1")
    assert "amy" in page.text("#top") and "printed 20" in page.text(".lead")


def test_the_search_for_a_student_minds_neither_spaces_nor_accents(page, api, open_class):
    for student in ("Amy Lee", "José Fernández", "Søren Øst", "김철수"):
        api.hand_in(student)
    open_class()
    for text, found in [("fernandez", "José Fernández"), ("lee ", "Amy Lee"), (" amy ", "Amy Lee"),
                        ("ost soren", "Søren Øst"), ("철수", "김철수")]:
        search(page, "#student", text, "#grid a", [found])


@pytest.mark.parametrize("width", [390, 1280])
def test_names_that_differ_only_at_the_end_are_shown_whole(page, server, api, width):
    for end in "12":
        api.hand_in(f"Department of Computer Science and Engineering_2026000{end}")
    page.set_screen(width, 800)
    page.open(server.page("assignment=w"))
    assert page.run("""
        grid.scrollIntoView();
        return [...grid.querySelectorAll('a')].map((link) => {
          const last = new Range();
          last.setStart(link.firstChild, link.textContent.length - 1);
          last.setEnd(link.firstChild, link.textContent.length);
          const [end, box] = [last, link].map((each) => each.getBoundingClientRect());
          return end.right <= box.right && end.bottom <= box.bottom;
        })""") == [True, True]


@pytest.mark.parametrize("stored", [True, False], ids=["live", "saved"])
def test_all_failures_can_be_listed_together(page, server, api, tmp_path, stored):
    attempts = [{"output": b"20"}, {"output": b"1"}, {"end": "END_TIME_LIMIT"}, {"output": b"20"},
                {"end": "END_RUNTIME_ERROR"}]
    api.SubmitCases(batch_id="b", judge_now=True, cases=[
        {"name": f"c{i}", "text": SAMPLE, "attempt": each} for i, each in enumerate(attempts)])
    server.run("results", "b", "--output", tmp_path / "saved.html", code=1)
    page.open(server.page("batch=b") if stored else tmp_path / "saved.html")
    page.follow("All failures")
    assert page.texts("#cases a") == ["c1", "c2", "c4"] and page.text("[aria-current] b") == "3"
    search(page, "#name", "c2 ", "#cases a", ["c2"])


@pytest.mark.parametrize("name, program, detail", [
    ("a.c", "int main() { return missing; }", "missing. undeclared"),
    ("a.py", "def f():\n    return [][1]\nf()", r"IndexError: list index out of range \(a.py:2\)")],
    ids=["compile_error", "crash"])
def test_the_detail_gives_the_cause(page, server, tmp_path, name, program, detail):
    write(tmp_path, {f"class/kim/{name}": program})
    server.run("submit", DATA / "traps", "--source=class/kim", "--id=b", "--wait", cwd=tmp_path,
               code=1)
    server.run("grade", "class", "--tests", DATA / "traps", "--id=w", "--no-sandbox", cwd=tmp_path)
    for place in ("assignment=w&submission=1", "batch=b"):
        page.open(server.page(place))
        details = page.texts("#cases td:last-child")
        assert details and all(re.search(detail, each) for each in details), details
    page.review(f"batch-of-{name}")


def test_labels_are_shown_and_found_however_they_are_typed(page, server, api):
    submit(api, "a", ["x"], labels={"week": "3", "team": "Red Sharks"})
    submit(api, "b", ["x"], labels={"week": "30"})
    submit(api, "c", ["x"])
    page.open(server.page(""))
    for text, found in [("week", ["b", "a"]), (" week = 3 ", ["a"]), ("30", ["b"]),
                        ("team=Red Sharks", ["a"]), ("week=", ["b", "a"]),
                        ("week=3 team=red", ["a"]), ("term", []), ("sharks", ["a"])]:
        search(page, "#label", text, "#batches td a", found)
    assert page.texts("#batches code") == ["team=Red Sharks", "week=3"]
