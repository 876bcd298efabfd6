"""What a beginner is told: where a crash is, set-up mistakes, and which command was meant."""

import csv
import json

import pytest

from parts import require_jdk
from programs import DATA, SAMPLE, blizzard, write
from solutions import PROGRAMS, both_ways
from web import plain_text

C = (PROGRAMS / "c-right.c").read_text()
PYTHON = (PROGRAMS / "python-right.py").read_text()
TESTS = DATA / "missed"
PATIENT = ["--budget=100", "--shrink-budget=1"]

MISTAKES = {
    "reads_file.c": C.replace("int n, spells,", 'freopen("input.txt", "r", stdin);\nint n = 0, '
                              "spells = 0,"),
    "reads_file.py": "import sys\nsys.stdin = open('input.txt')\n" + PYTHON,
    "ignores_input.py": "print(28)\n",
    "extra_output.py": "print('Enter N and M: ' * 40)\n" + PYTHON.replace("(score)",
                                                                          "('Score:', score)"),
    "expects_case_count.py": "for case in range(int(input())):\n" + "".join(
        "    " + line for line in PYTHON.replace("(score)", "('#1', score)").splitlines(True))}


def judge(*arguments, code=1):
    return json.loads(blizzard("judge", *arguments, "--format=json", code=code).stdout)


def line_of(text, source):
    return source[:source.index(text)].count("\n") + 1


@pytest.mark.parametrize("name", MISTAKES)
def test_judge_names_a_setup_mistake(tmp_path, name):
    program = write(tmp_path, {name: MISTAKES[name]}) / name
    summary = judge(TESTS, "--source", program)["summary"]
    assert (summary["setup"]["code"], summary["mistakes"]) == (program.stem, [])
    assert summary["setup"]["advice"] in blizzard("judge", TESTS, "--source", program,
                                                  code=1).stdout


@pytest.mark.plain_only
@pytest.mark.parametrize("name", MISTAKES)
def test_hunt_names_a_setup_mistake(tmp_path, name):
    program = write(tmp_path, {name: MISTAKES[name]}) / name
    report = json.loads(blizzard("hunt", program, *PATIENT, "--format=json", code=1).stdout)
    assert (report["setup"]["code"], report["when"]) == (program.stem, None)


@pytest.mark.plain_only
def test_a_gradebook_and_the_feedback_name_the_setup_mistakes(tmp_path):
    files = {name.replace(".", "-") + name[name.index("."):]: text
             for name, text in MISTAKES.items()}
    folder = write(tmp_path / "class", {**files, "right.py": PYTHON})
    table = blizzard("grade", folder, "--tests", TESTS, "--no-sandbox", "--output=marks.csv",
                     "--feedback=pages", cwd=tmp_path).stdout
    with open(tmp_path / "marks.csv", encoding="utf-8-sig") as marks:
        named = {row["student"]: row["mistakes"] for row in csv.DictReader(marks)}
    assert named == {"right": "", **{name.split(".")[0]: name.split("-")[0] for name in files}}
    assert ["reads_file", "2"] in [line.split()[:2] for line in table.splitlines()]
    page = plain_text(next((tmp_path / "pages").rglob("reads_file-py*.html")))
    assert "read standard input" in page


@both_ways
@pytest.mark.parametrize("reader", ["open('/dev/stdin').read()", "mmap.mmap(0, 0, prot=1)[:]"])
def test_no_way_of_reading_is_taken_for_ignoring_the_input(tmp_path, sandbox, reader):
    write(tmp_path, {"a.py": f"import mmap\n{reader}\nname = 'input.txt'\nprint(1)"})
    assert judge(TESTS, "--source", tmp_path / "a.py", *sandbox)["summary"]["setup"] is None


def test_wrong_text_is_not_extra_text(tmp_path):
    write(tmp_path, {"a.py": "input()\nprint('Score: 999')"})
    assert judge(TESTS, "--source", tmp_path / "a.py")["summary"]["setup"] is None


CRASHES = {
    "a.c": ("int cells[4];\nint main(void) {\n  int n = getchar();\n  return cells[n << 22];\n}\n",
            4, "out of bounds"),
    "a.cpp": ("#include <vector>\nint main() {\n  std::vector<int> line;\n"
              "  return line.back() + 1;\n}\n", 4, "empty container"),
    "my answer.py": ("def last(line):\n    return line[-1]\n\n\nlast([])\n", 2, ""),
    "Main.java": ("class Main {\n  public static void main(String[] a) {\n"
                  "    new java.util.ArrayList<Integer>().get(0);\n  }\n}\n", 3, "")}


@pytest.mark.plain_only
@both_ways
@pytest.mark.parametrize("name", CRASHES)
def test_a_crash_has_its_file_and_line(tmp_path, sandbox, name):
    require_jdk(name)
    source, line, cause = CRASHES[name]
    write(tmp_path, {name: source, "1.in": SAMPLE})
    arguments = [tmp_path / "1.in", "--source", tmp_path / name, *sandbox]
    location = judge(*arguments)["cases"][0]["run"]["location"]
    assert (location["file"], location["line"]) == (name, line)
    assert cause in location.get("cause", "")
    assert f"{name}:{line}" in blizzard("judge", *arguments, code=1).stdout


@pytest.mark.plain_only
def test_an_overrun_with_the_right_score_is_a_warning(tmp_path):
    overrun = "spare[0] = spare[n > 5 ? 4 : 1];"
    source = C.replace("static int length;", "int length, spare[4];").replace(
        "    int made = 0;", overrun + "\nint made = 0;")
    write(tmp_path, {"a.c": source})
    report = json.loads(blizzard("hunt", "a.c", "--format=json", "--output=a.in",
                                 cwd=tmp_path).stdout)
    assert not report["found"] and report["warning"]["input"] == (tmp_path / "a.in").read_text()
    assert report["location"]["line"] == line_of(overrun, source)


@pytest.mark.parametrize("arguments, meant", [
    (["a b.cpp"], "blizzard hunt 'a b.cpp'"),
    (["1.in"], "blizzard judge 1.in"),
    (["judge", "a b.cpp"], "blizzard judge TESTS --source 'a b.cpp'"),
    (["judge", "--source", "a b.cpp"], "blizzard hunt --source 'a b.cpp'"),
    (["submit", "a b.cpp", "--db=a.db"], "blizzard handin ASSIGNMENT 'a b.cpp'")])
def test_a_first_try_names_the_command_that_was_meant(tmp_path, arguments, meant):
    write(tmp_path, {"a b.cpp": "int main() {}", "1.in": SAMPLE})
    done = blizzard(*arguments, cwd=tmp_path, code=2)
    assert meant in done.stderr and done.stdout == "" and not (tmp_path / "a.db").exists()


def test_a_case_may_still_be_named_like_a_program(tmp_path):
    write(tmp_path, {"1.c": SAMPLE})
    assert blizzard("judge", tmp_path / "1.c").stderr == ""
