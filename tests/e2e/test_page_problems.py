"""The pages of a problem other than the puzzle, in a real browser."""

from api import Api
from problems import SPLIT_WRONG, SUMS, SUMS_WRONG, split_problem, sums_test, under
from programs import blizzard, wait_until, write

LARGE = sums_test("secret/large", [-1, *range(300_000)])


def test_the_staff_see_excerpts_and_download_the_whole(page, tmp_path, start_server):
    server = start_server(http=True)
    write(tmp_path, {**under("t", {**SUMS, **LARGE}), "class/lee.py": SUMS_WRONG})
    server.run("grade", "class", "--tests=t", "--rules=answers", "--id=w", cwd=tmp_path)
    page.open(f"{server.url}/#assignment=w")
    page.follow("lee")
    assert "Line 2: expected “69998”, got “70004”." in page.text("#cases")
    assert "Given" not in page.text("#cases")
    page.follow("secret/large")
    assert "Line 1: expected “-1”, got “1”." in page.text(".lead")
    assert f"the start of {len(LARGE['secret/large.ans']):,} bytes" in page.text()
    page.review("answers-case")
    page.devtools("Page.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
    for suffix in ("in", "ans"):
        page.click(f"#download-{suffix}")
        saved = tmp_path / f"secret-large.{suffix}"
        wait_until(lambda: saved.exists() and saved.stat().st_size)
        assert saved.read_text() == LARGE[f"secret/large.{suffix}"]


def test_a_saved_page_has_the_failing_test(page, tmp_path):
    write(tmp_path, {**under("t", SUMS), "a.py": SUMS_WRONG})
    blizzard("judge", "t", "--rules=answers", "--source=a.py", "--output=a.html", cwd=tmp_path,
             code=1)
    page.open(tmp_path / "a.html")
    page.follow("negative")
    assert [text.split() for text in page.texts("pre[tabindex]")] == [
        ["70001", "-3", "4"], ["70001", "69998", "70002"], ["70001", "70004", "70008"]]


def test_a_student_reads_the_difference_or_the_checkers_message(page, tmp_path, start_server,
                                                                start_worker):
    server = start_server(http=True, tokens=True)
    start_worker(*server.flags)
    write(tmp_path, {**under("sums", SUMS), **under("split", split_problem())})
    for name, program, english, korean in [
            ("sums", "print(1, 4)", "Line 1: expected “3”, got “4”.", "1번째 줄: 정답은 “3”"),
            ("split", SPLIT_WRONG, "the sum is 7, <not> 5", "채점기의 메시지")]:
        server.run("assign", name, "--tests", name, "--rules=answers", cwd=tmp_path)
        Api(server).graded(Api(server).hand_in("kim", program, assignment_id=name))
        for language, words in [("en-US", english), ("ko-KR", korean)]:
            page.set_language(language)
            page.open(server.link(name, "kim"))
            page.wait_for(words)
            assert "undefined" not in page.text() and "70001" not in page.text()
        page.review(f"answers-feedback-{name}")
