"""What people and scripts see of the results."""

import json
import unicodedata

from programs import SAMPLE, blizzard, on_terminal, results, write

MIXED = {"a.in": SAMPLE, "a.ans": "20", "b.in": SAMPLE, "b.ans": "19", "c.in": "5 3\n1 2\n",
         "d.in": "# note\n" + SAMPLE + "# another\n"}


def test_table(tmp_path):
    done = blizzard("judge", ".", cwd=write(tmp_path, MIXED), code=1)
    assert done.stderr == ""
    assert done.stdout.splitlines() == [
        "CASE  VERDICT        RIGHT ANSWER  DETAIL",
        "a     accepted                 20",
        "b     wrong_answer             20  expected 20, got 19",
        "c     invalid_input             -  ./c.in:2: row 1 has 2 cells, but N is 5",
        'd     solved                   20  warning: ./d.in:1: skipped "# note"; '
        "the contest's format has only numbers (and 1 more)",
        " " * 35 + "warning: ./d.in: found no answer for this input, unlike others",
        "",
        "4 cases: 1 solved, 1 accepted, 1 wrong_answer, 1 invalid_input; "
        "1 with nothing to compare; 1 with warnings"]


def test_json_and_jsonl(tmp_path):
    write(tmp_path, MIXED)
    cases = results("judge", ".", cwd=tmp_path, code=1)
    assert cases[1] == {"index": 1, "name": "b", "verdict": "wrong_answer", "score": 20,
                        "claimed": 19, "exploded": cases[0]["exploded"], "warnings": []}
    assert sum(n * count for n, count in enumerate(cases[0]["exploded"], 1)) == 20
    assert cases[2] == {"index": 2, "name": "c", "verdict": "invalid_input", "warnings": [],
                        "error": {"code": "bad_row", "message": "row 1 has 2 cells, but N is 5",
                                  "file": "./c.in", "line": 2, "row": 1}}
    assert [(w["code"], w["count"]) for w in cases[3]["warnings"]] == [
        ("skipped_text", 2), ("no_answer", 1)]

    document = json.loads(blizzard("judge", ".", "--format=json", cwd=tmp_path, code=1).stdout)
    assert document["cases"] == cases
    verdicts = document["summary"].pop("verdicts")
    assert (verdicts["accepted"], verdicts["time_limit"]) == (1, 0)
    assert document["summary"] == {"total": 4, "passed": 2, "failed": 2, "nothing_to_compare": 1,
                                   "warned": 1, "complete": True, "mistakes": [], "together": [],
                                   "setup": None}


def test_korean_names_line_up(tmp_path):
    names = ["예제", "plain", unicodedata.normalize("NFD", "반례 하나")]
    write(tmp_path, {name + ".in": SAMPLE for name in names})
    rows = unicodedata.normalize("NFC", blizzard("judge", tmp_path).stdout).splitlines()[1:4]
    widths = {sum(1 + (unicodedata.east_asian_width(c) == "W") for c in row) for row in rows}
    assert len(widths) == 1


def test_names_cannot_steer_the_terminal_or_break_json(tmp_path):
    name = 'a\x1b[2J\n"\\\u009b\u202e\x7f'
    write(tmp_path, {name + ".in": "\x1b[2J 1\n5 3\n\x1b]0;x\x07"})
    for form in ("table", "json", "jsonl", "csv", "junit", "gradescope"):
        shown = blizzard("judge", tmp_path, "--format", form, code=1).stdout
        assert not set(shown) & set("\x1b\x07\u009b\u202e\x7f")
    assert results("judge", tmp_path, code=1)[0]["name"] == name


def test_a_long_table_lists_only_what_needs_attention(tmp_path):
    write(tmp_path, {"all.in": SAMPLE * 200, "all.ans": "20\n" * 6 + "1\n" + "20\n" * 193})
    lines = blizzard("judge", tmp_path, code=1).stdout.splitlines()
    assert [line.split()[0] for line in lines if line] == ["CASE", "all#7", "Not", "200"]
    assert "199 cases" in lines[-2]
    assert len(blizzard("judge", tmp_path, "--all", code=1).stdout.splitlines()) == 203


def test_a_terminal_gets_colour_and_a_progress_bar_that_is_erased(tmp_path):
    write(tmp_path, MIXED)
    shown = on_terminal("judge", tmp_path, code=1)
    assert "\x1b[32maccepted\x1b[0m" in shown and "\x1b[31mwrong_answer\x1b[0m" in shown
    assert "100%  4 judged\x1b[K\r\x1b[K" in shown
    assert "\x1b[0m" not in on_terminal("judge", tmp_path, code=1, env={"NO_COLOR": "1"})
    assert "\x1b" not in on_terminal("judge", tmp_path, code=1, env={"TERM": "dumb"})
