"""Handing in from the page: the right files, in the right language, and nothing typed is lost."""

import random
import re

import pytest

import course
from api import Api
from programs import SAMPLE, write
from scripted import TESTS, graded, press_hand_in
from scripted import api, relay, server  # noqa: F401 (fixtures)
from web import plain_text

DRAFT = "# 아직 쓰는 중\nprint(2"
CPP = "#include <stdio.h>\nstruct Cell { int y; };\nCell cell;\nbool seen;\nint main() {}\n"


@pytest.fixture
def link(page, server, api):
    """That of kim, which is open."""
    link = server.link("w", "kim")
    page.open(link)
    return link


def latest(api):
    """Its language, and the names of its files."""
    submission = api.ListSubmissions(assignment_id="w").submissions[0]
    files = api.GetSubmission(assignment_id="w", submission_id=submission.id,
                              include_files=True).files
    return submission.language, sorted(file.name for file in files)


def test_a_worse_version_is_announced_and_one_press_brings_the_better_back(page, api, link):
    graded(api, "kim", 20)
    page.paste("print(0)")
    page.click("#hand-in")
    api.work(b"0")
    page.wait_for("Version #2 counts, with 1 / 3. Version #1 had more: 2 / 3.", "#outcome")
    page.review("student-worse")
    page.click("#bring-back")
    page.wait_for("2 of 3 points")
    assert page.texts("#worse") == [] and page.value("#source") == "print(0)"
    assert [(row.id, row.points) for row in api.GetGradebook(assignment_id="w").rows] == [("3", 2)]


def test_a_better_version_is_not_offered_to_one_who_may_hand_in_no_more(page, server, api):
    api.put(*TESTS, marking={"max_attempts": 2})
    graded(api, "kim", 20)
    graded(api, "kim", 0)
    page.open(server.link("w", "kim"))
    assert "the course staff can make it count" in page.text("#worse")
    assert page.texts("#bring-back") == []


def test_a_second_dropped_file_joins_the_first(page, api, link, tmp_path):
    write(tmp_path, {"main.py": "import board", "board.py": "print(20)", "notes.py": "print(1)"})
    for name in ("main.py", "notes.py", "board.py", "main.py"):
        page.drop(tmp_path / name)
    assert page.texts(".files code") == ["main.py", "notes.py", "board.py"]
    page.review("student-files")
    page.click("[aria-label='Remove notes.py']")
    page.click("#hand-in")
    assert latest(api) == ("python", ["board.py", "main.py"])


def test_a_dropped_folder_is_explained(page, api, link, tmp_path):
    page.drop(write(tmp_path / "week3", {"main.py": "print(20)"}))
    assert page.text("#refusal").startswith("week3 is a folder. Drop the files that are in it")
    assert page.texts(".files code") == []


def test_binary_data_is_no_program(page, api, link, tmp_path):
    page.drop(write(tmp_path, {"main.cpp": random.Random(1).randbytes(3000)}) / "main.cpp")
    page.click("#hand-in")
    assert "main.cpp holds binary data" in page.text("#refusal")
    assert api.GetAssignment(assignment_id="w").assignment.submission_count == 0


@pytest.mark.parametrize("text, language, title", [
    ("# include the last run\nprint(20)", "python", "Python"), (CPP, "cpp", "C++")],
    ids=["python", "cpp"])
def test_a_pasted_program_goes_in_its_own_language(page, api, link, text, language, title):
    page.paste(text)
    page.click("#hand-in")
    assert latest(api)[0] == language
    page.wait_for(f"Handed in as {title}", "#outcome")


def test_a_chosen_language_holds_only_until_another_is_pasted(page, api, link):
    page.find("#language").send_keys("C++")
    page.paste(course.RIGHT[".c"])
    page.click("#hand-in")
    assert latest(api)[0] == "cpp"
    for suffix in (".java", ".js", ".kt", ".rs", ".go", ".c", ".py"):
        page.paste(course.RIGHT[suffix])
        page.wait(lambda: page.value("#language") == suffix)
    page.find("#language").send_keys("Go")
    page.find("#source").send_keys("# The student knows best.")
    page.click("#hand-in")
    assert latest(api)[0] == "go"


def test_a_chosen_language_outlasts_a_reload_and_an_edit(page, api, link):
    page.paste("print(20)")
    page.wait(lambda: page.value("#language") == ".py")
    page.find("#language").send_keys("Go")
    page.reload()
    page.find("#source").send_keys(" ")
    page.click("#hand-in")
    assert latest(api)[0] == "go"


def test_cpp_that_looks_like_c_is_one_press_from_its_own_compiler(page, server, api, link,
                                                                  start_worker):
    start_worker(*server.flags, languages="c,cpp")
    page.paste('#include <stdio.h>\nint main() { printf("%d", int(20.5)); }')
    page.click("#hand-in")
    page.wait_for("Is it C++?", "#outcome")
    page.click("#as-cpp")
    page.wait_for("2 of 3 points")
    assert "C++" in page.text("#outcome h2") and page.value("#language") == ".cpp"


def test_the_form_never_passes_a_later_edit_off_as_handed_in(page, server, api, relay):
    press_hand_in(page, relay, "print(0)", "stall")
    page.wait(lambda: relay.befallen)
    page.find("#source").send_keys(" # Later.")
    relay.faults.clear()
    page.wait_for("What you changed after pressing is not handed in", "#refusal")
    for _ in range(2):
        page.click("#hand-in")
    assert "stored once" in page.text("#remark")
    page.paste("print(20)")
    assert page.text("#remark, #refusal").strip() == ""


def test_each_course_has_its_own_draft(page, start_server, tmp_path):
    tokens = {"one": "one-0123456789abcdef", "two": "two-0123456789abcdef"}
    write(tmp_path, {"both": "".join(f"{name} {token}\n" for name, token in tokens.items())})
    server = start_server("--tokens", tmp_path / "both", http=True)
    for name, token in tokens.items():
        Api(server, token).put()
        page.open(server.link("w", "kim", env={"BLIZZARD_TOKEN": token}))
        assert page.value("#source") == ""
        page.paste(name)


def test_the_result_names_its_language(page, server, api):
    graded(api, "kim", 20)
    page.open(server.link("w", "kim"))
    assert "Python" in page.text("#outcome h2")


def test_a_draft_outlasts_its_tab_until_it_is_handed_in(page, server, link):
    page.paste(DRAFT)
    page.new_tab()
    page.open(server.link("w", "lee"))
    assert page.value("#source") == ""
    page.open(link)
    assert page.value("#source") == DRAFT
    page.click("#hand-in")
    page.reload()
    assert page.value("#source") == DRAFT
    page.new_tab()
    page.open(link)
    assert page.value("#source") == ""
    assert "print" not in page.run("return JSON.stringify(localStorage)")


def test_two_tabs_share_one_draft(page, link):
    first = page.driver.current_window_handle
    page.paste("print(")
    page.driver.switch_to.new_window("tab")
    try:
        page.open(link)
        page.find("#source").send_keys("20)")
    finally:
        page.driver.close()
        page.driver.switch_to.window(first)
    page.wait(lambda: page.value("#source") == "print(20)")


def test_a_draft_outlasts_a_dropped_file_and_is_not_handed_in_by_a_second_click(page, api, link,
                                                                                tmp_path):
    page.paste(DRAFT)
    page.drop(write(tmp_path, {"a.py": "print(20)"}) / "a.py")
    for _ in range(2):
        page.click("#hand-in")
    assert page.value("#source") == DRAFT and latest(api) == ("python", ["a.py"])
    page.click("#typed")
    assert page.find("#source").is_displayed()


def test_a_draft_outlasts_its_link(page, server, api):
    page.hurry()
    page.open(server.link("w", "kim"))
    page.paste(DRAFT)
    server.run("links", "w", "--student=kim", "--revoke")
    page.wait_for("This link does not work")
    page.reload()
    assert page.texts("pre") == [DRAFT]
    page.review("student-revoked-draft")
    page.new_tab()
    page.open(server.link("w", "kim"))
    assert page.value("#source") == DRAFT


@pytest.mark.parametrize("top", ["", "# coding: cp949\n"], ids=["plain", "declared"])
def test_source_in_cp949_is_shown_and_copied_as_korean(page, server, api, tmp_path, top):
    source = top + "# 구슬을 똠방각하처럼 당긴다\nprint(20)\n"
    api.CreateSubmission(assignment_id="w", student="kim",
                         files=[{"name": "a.py", "content": source.encode("cp949")}])
    server.run("gradebook", "w", "--output", tmp_path / "saved.html", code=None)
    for where in (server.link("w", "kim"), server.page("assignment=w&submission=1"),
                  (tmp_path / "saved.html").as_uri() + "#assignment=w&submission=1"):
        page.open(where)
        assert page.copy(".card:not(.task) .copy") == source


def test_refusals_are_in_korean(page, server, api, tmp_path):
    page.set_language("ko")
    page.hurry()
    page.open(server.link("w", "kim"))

    def refusal():
        page.click("#hand-in")
        return re.sub(r"\S*[.\d]\w\S*", "", page.text("#refusal"))  # Without files and times.

    page.drop(write(tmp_path, {"report.pdf": "%PDF"}) / "report.pdf")
    assert not re.search("[a-z]{2}", refusal()) and "소스 파일이 없고" in refusal()
    page.reload()
    page.paste("print(20)")
    for i in range(10):
        api.hand_in("kim", f"print({i})")
    assert "기다리는 제출이" in refusal()
    api.put(*TESTS, marking={"close": {"seconds": 1}})
    assert not re.search("[a-z]{2}", refusal()) and "접수가 끝났습니다" in refusal()


@pytest.fixture
def saved_feedback(server, tmp_path):
    write(tmp_path, {"t/1.in": SAMPLE, "s.yaml": "due: 2021-07-01 12:00 +00:00"})
    for day, program in [(14, "print(20)"), (15, course.MISTAKEN + "\nexit(3)")]:
        write(tmp_path, {"class.zip": course.zipped(
            {f"HW_1_kim_attempt_2021-06-{day}-12-00-00_a.py": program})})
        server.run("grade", "class.zip", "--tests=t", "--assignment=s.yaml", "--id=week-9",
                   "--no-sandbox", "--feedback=pages", cwd=tmp_path)
    return tmp_path / "pages/kim.html"


def test_a_saved_page_names_its_assignment_version_and_time(page, saved_feedback):
    page.open(saved_feedback)
    assert re.search(r"week-9\s+Version #2\s+Handed in Jun 15, 2021", page.text(".facts"))
    page.review("feedback-saved")
    assert re.search("kim · week-9 · #2 · Python · 2021-06-15", plain_text(saved_feedback))


def test_a_saved_page_without_scripts_is_in_korean_too(page, saved_feedback):
    page.devtools("Emulation.setScriptExecutionDisabled", value=True)
    try:
        page.driver.get(saved_feedback.as_uri())
        text = page.find("body").get_property("textContent")
    finally:
        page.devtools("Emulation.setScriptExecutionDisabled", value=False)
    text = text[:text.index("JavaScript.")]
    assert "1점 중 0점" in text and "내 프로그램은 비정상 종료했습니다 (종료 코드 3)" in text
    assert "0 of 1 points" in text and "Your program crashed (exit code 3)" in text


@pytest.mark.parametrize("spoilt", ["%23token=", "%23token%3D"])
def test_a_link_whose_hash_was_escaped_opens(page, server, api, spoilt):
    link = server.link("w", "kim")
    page.open(link.replace("#token=", spoilt))
    assert "kim" in page.text(".facts") and page.driver.current_url == link
    assert "blzlink" not in server.log()
