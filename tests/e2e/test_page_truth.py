"""What an open page says stays true, through changes and outages."""

import re
import signal

import course
from programs import DATA, SAMPLE, blizzard, empty_board, write
from scripted import TESTS, graded, press_hand_in, submit
from scripted import api, relay, server  # noqa: F401 (fixtures)


def test_an_open_submission_learns_that_a_newer_one_counts(page, server, api):
    graded(api, "kim", 20)
    page.hurry()
    page.open(server.page("assignment=w&submission=1"))
    graded(api, "kim", 0)
    page.wait_for("This version does not count. Version #2 does: 1 / 3.")
    graded(api, "kim", 20)
    page.wait_for("Version #3 does: 2 / 3.")


def test_an_ended_batch_goes_when_it_is_deleted_and_never_mixes_with_the_next(page, server, api):
    submit(api, "b", ["old-1", "old-2"])
    page.hurry()
    page.open(server.page("batch=b"))
    api.DeleteBatch(batch_id="b")
    page.wait_for("Not found", "h1")
    submit(api, "b", ["new-1", "new-2", "new-3"])
    page.wait_for("new-3")
    assert "3 cases" in page.text(".facts") and page.texts(".chip b") == ["3", "3"]

    page.follow("new-1")
    api.DeleteBatch(batch_id="b")
    submit(api, "b", ["newest"], wrong=lambda index: True)
    page.wait_for("newest", "h1")
    assert "The answer file says 21" in page.text(".lead")


def test_a_students_page_follows_the_due_time_and_keeps_what_is_typed(page, server, api):
    api.put(*TESTS, marking={"due": {"seconds": 4_000_000_000}})
    page.hurry()
    page.open(server.link("w", "kim"))
    page.paste("print(2")
    api.put(*TESTS, marking={"due": {"seconds": 4_100_000_000}})
    page.wait_for("2099", ".facts")
    page.press("0)")
    assert page.value("#source") == "print(20)"


def test_a_class_is_not_all_graded_above_a_row_that_is_not(page, server, api):
    graded(api, "kim", 20)
    page.open(server.page("assignment=w"))
    assert "All graded" in page.text(".facts")
    api.hand_in("lee", "%PDF", name="report.pdf")
    page.wait_for("lee", "#review")
    assert "All graded" not in page.text() and "1 to review" in page.text(".facts")
    page.click(".brand")
    assert "All graded" not in page.text()


def test_in_a_regrade_the_heading_is_of_one_revision_even_when_saved(page, server, api, tmp_path):
    graded(api, "kim", 20)
    api.put(*TESTS, empty_board(2), empty_board(3))
    server.run("gradebook", "w", "--output", tmp_path / "saved.html", code=None)
    for where in (server.page("assignment=w"), tmp_path / "saved.html"):
        page.open(where)
        assert re.search(r"3 tests\s+3 points", page.text(".facts"))
        assert re.search("A regrade .*from revision 1, not yet from 2", page.text(".notice"))
    page.review("class-regrade")


def test_a_mark_from_older_tests_is_labelled(page, server, api):
    graded(api, "kim", 20)
    graded(api, "kim", 0)
    api.put(*TESTS[:2])
    api.graded(api.ListSubmissions(assignment_id="w").submissions[0])
    for where in (server.page("assignment=w"), server.link("w", "kim")):
        page.open(where + "&submission=1")
        assert re.search(r"#2.*0 / 2\s+#1.*2 / 3\s+earlier revision", page.text(), re.S)
        assert "from an earlier revision of the assignment" in page.text(".card .notice")
    page.review("student-outdated")


def test_handed_in_is_the_time_in_the_download(page, server, tmp_path):
    write(tmp_path, {"t/1.in": SAMPLE, "s.yaml": "due: 2021-03-01 12:00 +00:00\nlate_penalty: 50",
                     "class.zip": course.zipped(
                         {"HW_1_lee_attempt_2021-06-15-12-00-00_a.py": "print(20)"})})
    server.run("grade", "class.zip", "--tests=t", "--assignment=s.yaml", "--id=bb", "--no-sandbox",
               cwd=tmp_path)
    page.open(server.page("assignment=bb&submission=1"))
    assert "Jun 15, 2021" in page.text(".facts") and "Jun 15, 2021" in page.text("td a")


def test_a_codetree_case_names_its_rules(page, server):
    server.run("submit", DATA / "codetree/1.in", "--rules=codetree", "--id=b", "--wait")
    page.open(server.page("batch=b&case=0"))
    assert "Right answer 20" in page.text(".lead") and "CodeTree" in page.text(".facts")
    flags = re.search(r"solve it with (.*)\.", page.text(".replay"))[1].split()
    assert blizzard("solve", *flags, text=page.copy(".copy")).stdout == "20\n"


def test_a_frozen_server_is_announced_until_it_is_back(page, server, api):
    submit(api, "b", ["one"])
    page.hurry()
    page.open(server.page(""))
    server.process.send_signal(signal.SIGSTOP)
    page.wait_for("not answering", "#trouble")
    assert page.texts("#batches td a") == ["b"]
    server.process.send_signal(signal.SIGCONT)
    page.wait(lambda: page.text("#trouble") == "")


def test_a_stalled_call_is_given_up_and_made_again(page, server, api, relay):
    page.hurry()
    page.open(relay.address_of(server.page("")))
    relay.faults["ListBatches"] = "stall"
    page.wait(lambda: relay.befallen)
    relay.faults.clear()
    submit(api, "b", ["one"])
    page.wait_for("1 / 1", "#batches")
    page.wait(lambda: page.text("#trouble") == "")


def test_a_view_that_could_not_be_loaded_comes_when_the_server_does(page, server, api, relay):
    relay.faults["GetGradebook"] = "cut"
    page.open(relay.address_of(server.page("assignment=w")))
    assert "could not be loaded" in page.text("h1")
    relay.faults.clear()
    page.wait_for("Students by tests")
    assert "answer" not in page.text("#trouble, .message")


def test_a_stalled_hand_in_says_so_ends_and_then_counts_once(page, server, api, relay):
    press_hand_in(page, relay, "print(20)", "stall")
    page.wait_for("Keep this page open", "#remark")
    page.wait_for("It may not have arrived", "#refusal")
    assert page.value("#source") == "print(20)" and page.text("#remark") == ""

    relay.faults["CreateSubmission"] = "cut"
    page.find("#hand-in").click()
    page.wait_for("Trying again", "#remark")
    relay.faults.clear()
    page.wait(lambda: page.text("#remark, #refusal").strip() == "")
    page.wait_for("Being judged", "#outcome")
    assert api.GetAssignment(assignment_id="w").assignment.submission_count == 1


def test_a_slow_answer_to_a_hand_in_is_still_taken(page, server, api, relay):
    press_hand_in(page, relay, "print(20)", "delay")
    page.loaded()
    assert page.text("#refusal") == "" and relay.befallen > 1


def test_a_decision_is_of_the_version_in_view_and_may_outlast_a_lost_reply(page, server, api):
    graded(api, "kim", 20)
    graded(api, "kim", 0)
    page.open(server.page("assignment=w&submission=1"))
    page.click("#count")
    page.wait_for("kim #1: Make it count?", "dialog")
    page.run("""const send = fetch;
                window.fetch = (url, how) => send(url, how).then(
                    (reply) => url.endsWith('UpdateStudent') ? Promise.reject() : reply);""")
    page.click("#confirm")
    page.wait_for("may have done it all the same", "#decided")
    page.wait_for("Version #1 was chosen", ".facts")


def test_a_refused_hand_in_is_called_refused(page, server, api):
    for i in range(10):
        api.hand_in("kim", f"print({i})")
    page.hurry()
    page.open(server.link("w", "kim"))
    page.paste("print(20)")
    page.find("#hand-in").click()
    page.wait_for("10 submissions waiting", "#refusal")
    assert page.text("#refusal").startswith("Nothing was handed in")
