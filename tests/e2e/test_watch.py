"""Where a program goes wrong: the tracers, every kind of failure, and several cases at once."""

import json
import re

import pytest

from parts import require_jdk
from programs import DATA, ROOT, SAMPLE, blizzard, results, verdicts, write
from solutions import PROGRAMS, both_ways
from spoilt import changed, line_with, spoilt


def hunt(*arguments):
    return json.loads(blizzard("hunt", *arguments, "--format=json", "--budget=100", code=1).stdout)


@pytest.mark.plain_only
@both_ways
@pytest.mark.parametrize("name, change, function, phase, written", [
    ("a.c", ("(run < 4)", "(run != 4)"), "Explode", "explosion", "points +="),
    ("a.cpp", ("{count, marble});", "{marble, count});"), "main", "transform", "{marble, count}"),
    ("a.py", ("[:n * n - 1]", "[:n * n - 3]"), "<module>", "transform", "n * n - 3"),
    ("a.java", ("s > 0; s--)", "s > 1; s--)"), "main", "strike", "s > 1")])
def test_each_language_is_traced(tmp_path, sandbox, name, change, function, phase, written):
    require_jdk(name)
    program = spoilt(tmp_path, change, name=name)
    found = hunt(program, *sandbox)["divergence"]
    assert (found["function"], found["phase"], found["file"], found["line"]) == (
        function, phase, name, line_with(program, written))
    assert found["expected"] != found["got"]


LINKED_LIST = """#include <stdio.h>
#include <stdlib.h>
struct Node { int marble; struct Node* next; } *head;
int n, spells, score, board[49 * 49], place[49 * 49];
struct Node** append(struct Node** end, int marble) {
  *end = calloc(1, sizeof **end);
  (*end)->marble = marble;
  return &(*end)->next;
}
int run_at(struct Node* at) {
  return at->next && at->next->marble == at->marble ? 1 + run_at(at->next) : 1;
}
void strike(int position) {
  struct Node** at = &head;
  while (*at && position--) at = &(*at)->next;
  if (*at) *at = (*at)->next;
}
int explode(void) {
  int points = 0;
  for (struct Node** at = &head; *at;)
    for (int run = run_at(*at), left = run; left > 0; --left)
      if (run < 4) at = &(*at)->next; else points += (*at)->marble, *at = (*at)->next;
  return points;
}
void regroup(void) {
  struct Node *old = head, **end = &head;
  for (int room = n * n - 1, run; old && room > 0; room -= 2) {
    end = append(append(end, run = run_at(old)), old->marble % 3 + 1);
    while (run--) old = old->next;
  }
}
int main(void) {
  struct Node** end = &head;
  scanf("%d %d", &n, &spells);
  for (int i = 0; i < n * n; ++i) scanf("%d", board + i);
  for (int leg = 0, at = n * n / 2, next = 0; at; ++leg)
    for (int step = 0; step <= leg / 2 && at; ++step) {
      place[at += (int[]){-1, n, 1, -n}[leg % 4]] = next++;
      if (board[at]) end = append(end, board[at]);
    }
  for (int d, s; scanf("%d %d", &d, &s) == 2; regroup()) {
    for (; s > 0; --s) strike(place[n * n / 2 + s * (int[]){0, -n, n, -1, 1}[d]]);
    for (int points; (points = explode()) > 0;) score += points;
  }
  printf("%d", score);
}"""


def test_a_linked_list_is_followed(tmp_path):
    failure = hunt(write(tmp_path, {"a.c": LINKED_LIST}) / "a.c")["failures"][0]
    found = failure["divergence"]
    assert (found["variable"], found["function"]) == ("head", "regroup")
    assert "The fault may also be in append() or run_at()." in failure["explanation"]


# No tracer reads a stream. This one is never cut short, so old marbles stay in it.
BOARD_IN_A_FILE = """import io
from itertools import groupby
n, spells = map(int, input().split())
grid = [cell for _ in range(n) for cell in input().split()]
path = [n * n // 2]
for leg in range(2 * n - 1):
    for _ in range(min(leg // 2 + 1, n - 1)):
        path.append(path[-1] + (-1, n, 1, -n)[leg % 4])
board = io.StringIO("".join(grid[cell] for cell in path[1:]))
def regroup(line):
    pairs = [x for marble, run in groupby(line) for x in (len(list(run)), marble)][:n * n - 1]
    board.seek(0)
    board.write("".join(map(str, pairs)))
def play(d, s):
    hit = [path.index(path[0] + k * (0, -n, n, -1, 1)[d]) - 1 for k in range(1, s + 1)]
    line = [int(x) for i, x in enumerate(board.getvalue()) if x != "0" and i not in hit]
    total = sum(line)
    while any(len(list(run)) > 3 for _, run in groupby(line)):
        line = [x for run in [list(run) for _, run in groupby(line)] if len(run) < 4 for x in run]
    regroup(line)
    return total - sum(line)
print(sum(play(*map(int, input().split())) for _ in range(spells)))
"""


def test_whoever_hands_the_marbles_on_unseen_is_a_suspect(tmp_path):
    found = hunt(write(tmp_path, {"a.py": BOARD_IN_A_FILE}) / "a.py")["divergence"]
    assert found["suspects"] == ["play", "regroup"]


# The second fails on cases whose line then stays very short for many spells.
@pytest.mark.parametrize("points", ["run + line[i]", "(run > 6 ? 6 : run) * line[i]"])
def test_right_marbles_leave_the_scoring(tmp_path, points):
    program = spoilt(tmp_path, ("points += run * line[i];", f"points += {points};"))
    [failure] = hunt(program)["failures"]
    assert "the fault is in the scoring" in failure["explanation"][0]
    assert "Explode" in failure["divergence"]["suspects"]


@pytest.mark.plain_only
@pytest.mark.parametrize("name, change, loop", [
    ("a.c", ("    memset(line + i, 0, run * sizeof(int));\n", ""), "points = Explode()"),
    ("a.py", (" if count < 4 for", " for"), "while any("),
    ("a.java", ("before != score;", "before != score || score > 0;"), "score > 0;")])
def test_an_endless_loop_gets_its_line(tmp_path, name, change, loop):
    require_jdk(name)
    program = spoilt(tmp_path, change, name=name)
    report = hunt(program, "--time-limit=1", "--shrink-budget=0")
    assert report["case"]["verdict"] == "time_limit"
    assert report["location"]["line"] == line_with(program, loop)


def test_a_crash_hides_no_wrong_answer(tmp_path):
    program = spoilt(tmp_path, ("score = 0\n", "score = 0 * next(filter(None, line))\n"),
                     ("[:n * n - 1]", "[:n * n - 3]"), name="a.py")
    failures = {each["verdict"]: each for each in hunt(program)["failures"]}
    crash, wrong = failures["runtime_error"], failures["wrong_answer"]
    assert crash["location"]["line"] == line_with(program, "0 * next") and crash["size"] == 3
    assert wrong["divergence"]["line"] == line_with(program, "n * n - 3") and wrong["size"] <= 7


@pytest.mark.plain_only
def test_a_slow_program_meets_a_largest_case_early(tmp_path):
    program = spoilt(tmp_path, ("score = 0\n", "score = 0\nwhile n * spells > 4000: pass\n"),
                     name="a.py")
    report = hunt(program, "--time-limit=0.5", "--shrink-budget=0")
    assert report["case"]["verdict"] == "time_limit" and report["passed"] < 8
    assert report["location"] is None


@pytest.mark.plain_only
def test_a_small_wrong_answer_goes_before_a_time_out_on_a_largest_case(tmp_path):
    program = spoilt(tmp_path, ("score = 0\n", "score = 0\nwhile n * spells == 4900: pass\n"),
                     ("print(score)", "print(score + (n == 7))"), name="a.py")
    wrong, slow = hunt(program, "--time-limit=0.5")["failures"]
    assert (wrong["verdict"], wrong["size"]) == ("wrong_answer", 7)
    assert (slow["verdict"], slow["size"]) == ("time_limit", 49)


def test_explain_watches_a_program_on_a_given_case():
    case, program = DATA / "traps/stale-tail.in", DATA / "mistaken/stale-tail.c"
    text = blizzard("explain", case, "--source", program, "--line").stdout
    assert re.search(r"3 1 3 3 +\| 3 1 3 3 3 3", text) and "main(), stale-tail.c:51" in text
    text = blizzard("explain", case, "--source", PROGRAMS / "c-right.c", "--line").stdout
    assert "verdict is accepted" in text and "should hold" not in text


def counted(folder, reset):
    """The right program, in Samsung's practice format."""
    start, rest = (PROGRAMS / "python-right.py").read_text().split("n, spells =")
    body = changed("n, spells =" + rest, ("score = 0\n", "score = 0\n" if reset else ""),
                   ("print(score)", "print(f'#{case + 1} {score}')"))
    text = start + "score = 0\nfor case in range(int(input())):\n" + re.sub("(?m)^", "    ", body)
    return write(folder, {"a.py": text}) / "a.py"


def test_a_program_that_reads_a_count_of_cases_runs_as_it_is(tmp_path):
    program = counted(tmp_path, reset=True)
    found = verdicts(DATA / "traps", "--source", program, "--case-count")
    assert set(found.values()) == {"accepted"}
    assert "No failure" in blizzard("hunt", program, "--case-count", "--budget=1").stdout
    assert "--case-count" in blizzard("judge", DATA / "traps", "--source", program, code=1).stdout
    [result] = results("judge", "-", "--run=echo 20", "--case-count", text=SAMPLE, code=1)
    assert result["verdict"] == "wrong_answer"


def test_a_counter_that_is_not_reset_is_found(tmp_path):
    program = counted(tmp_path, reset=False)
    report = hunt(program, "--case-count")
    assert report["setup"]["code"] == "keeps_state"
    judged = blizzard("judge", DATA / "traps", "--source", program, "--case-count", code=1)
    assert "Reset the score" in judged.stdout
    # What it prints can be run as it is.
    shown = blizzard("hunt", program, "--case-count", code=1).stdout.split("\n\n")[1]
    assert shown.startswith("2\n") and shown.endswith(report["case"]["input"].rstrip())


def test_audit_tries_the_setters_wrong_programs_and_fills_for_them(tmp_path):
    caught = spoilt(tmp_path, ("points += run * line[i];", "points += run;"), name="caught.c")
    sly = spoilt(tmp_path, ("&n, &spells);", "&n, &spells);\nif (n == 11) return 3;"), name="sly.c")
    audit = ["audit", ROOT / "examples", "--source", caught, "--source", sly]
    filled = blizzard(*audit, "--fill", tmp_path / "more", "--format=json", code=1)
    report = json.loads(filled.stdout)
    closed = [hole for file in report["filled"] for hole in file["closes"]]
    assert str(sly) in closed and str(caught) not in closed
    text = blizzard(*audit, code=1).stdout
    assert re.search(r"caught\.c +as expected .* wrong_answer", text)
    assert re.search(r"sly\.c +not as expected .* passes every test", text)
    assert re.search(r"sly\.c +as expected .* runtime_error",
                     blizzard(*audit, tmp_path / "more").stdout)
