"""blizzard explain as text."""

import re

import pytest

from programs import DATA, SAMPLE, blizzard, on_terminal, write

CHAIN = "3 1\n0 1 2\n1 0 3\n2 2 2\n4 1\n"  # Along the spiral: 1 2 2 2 3 2 1.


def test_plain_text_shows_the_board_after_each_phase():
    assert blizzard("explain", text=CHAIN).stdout == (
        "start\n0 1 2\n1 0 3\n2 2 2\n\n"
        "spell 1 strike right 1, score 0\n0 1 2\n1 0 0\n2 2 2\n\n"
        "spell 1 explosion 1, score 8\n0 0 1\n1 0 0\n0 0 0\n\n"
        "spell 1 transform, score 8\n0 0 0\n2 0 0\n1 0 0\n\n"
        "The score is 8.\n")
    assert blizzard("explain", "--line", "--steps=close-up", text=CHAIN).stdout == (
        "start\n1 2 2 2 3 2 1\n\nspell 1 close-up, score 0\n1 2 2 2 2 1\n\n"
        "spell 1 close-up, score 8\n1 1\n\nThe score is 8.\n")


def test_a_terminal_shows_the_marbles_that_go(tmp_path):
    path = write(tmp_path, {"a.in": CHAIN}) / "a.in"
    assert re.findall("\033\\[7;3.m(.)", on_terminal("explain", path)) == list("32222")
    assert "\033" not in on_terminal("explain", path, env={"NO_COLOR": "1"})


def test_a_mistake_is_shown_beside_the_right_play_from_where_they_part():
    text = blizzard("explain", DATA / "traps/stale-tail.in", "--mistake=stale-tail",
                    "--line").stdout
    assert "difference is at spell 1 transform" in text and "spell 1 strike" not in text
    assert re.search(r"^3 1 3 3 +\| 3 1 3 3 3 3$", text, re.M)
    assert text.endswith("The score is 0. With stale-tail it is 12.\n")
    assert "crashes in spell 1" in blizzard("explain", DATA / "traps/lone-marble.in",
                                            "--mistake=lone-marble-crash").stdout
    assert "does not expose it" in blizzard("explain", "--mistake=stale-tail", text=CHAIN).stdout


def test_one_case_of_a_file_or_a_stored_batch(tmp_path, server):
    write(tmp_path, {"all.in": SAMPLE + CHAIN})
    server.run("submit", tmp_path, "--id=a")
    expected = blizzard("explain", text=CHAIN).stdout
    for choice in ("--case=all#2", "--index=1"):
        assert blizzard("explain", tmp_path, choice).stdout == expected
        assert server.run("explain", "--batch=a", choice).stdout == expected
    assert "such as all#1" in blizzard("explain", tmp_path, code=2).stderr
    assert "no such case" in blizzard("explain", tmp_path, "--index=2", code=2).stderr
    server.run("explain", "--batch=a", "--case=none", code=2)

    server.run("submit", DATA / "codetree", "--rules=codetree", "--id=b")
    assert server.run("explain", "--batch=b", "--case=1").stdout.endswith(
        f"The score is {int((DATA / 'codetree/1.ans').read_text())}.\n")


def board(size, spells):
    rows = [[0 if r == c == size // 2 else (r + c) % 3 + 1 for c in range(size)]
            for r in range(size)]
    return (f"{size} {spells}\n" + "".join(" ".join(map(str, row)) + "\n" for row in rows)
            + "1 1\n" * spells)


@pytest.mark.parametrize("case, arguments, code, message", [
    ("4 1", [], 1, "a.in:1: N is 4"),
    (board(101, 1), [], 2, "N is 101, and at most 99 can be shown"),
    pytest.param(board(99, 900), ["--html=a.html", "--mistake=four-stay"], 2,
                 "too large for a page", marks=pytest.mark.plain_only),
    (CHAIN, ["--mistake=none"], 2, "is not one of up-down-swapped, "),
    (CHAIN, ["--html=a.in"], 2, "would replace the test file")],
    ids=["invalid", "wide", "long", "mistake", "overwrite"])
def test_refusals(tmp_path, case, arguments, code, message):
    done = blizzard("explain", "a.in", *arguments, cwd=write(tmp_path, {"a.in": case}), code=code)
    assert message in done.stderr and done.stdout == ""
    assert [path.read_text() for path in tmp_path.iterdir()] == [case]
