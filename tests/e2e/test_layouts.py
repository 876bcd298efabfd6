"""Finding cases in archives, in JSON, and by any route. tests/client/input has each layout."""

import io
import json
import os
import tarfile
import zipfile

import pytest

from programs import DATA, SAMPLE, blizzard, results, verdicts, write

# Worth 0, so that an answer paired with the wrong input shows.
OTHER = "3 1\n0 0 0\n1 0 0\n0 0 0\n1 1\n"
STRAY = "not a case\n"
TESTS = [{"input": SAMPLE, "output": "20\n"}, {"input": OTHER, "output": "0\n"}]


def two(*names):
    return dict(zip(names, [SAMPLE, "20\n", OTHER, "0\n"], strict=True))


KATTIS = two("data/sample/1.in", "data/sample/1.ans", "data/secret/g/1.in", "data/secret/g/1.ans")
KATTIS_REST = {name: STRAY for name in (
    "problem_statement/1.in", "submissions/accepted/input.txt", "input_validators/v/test.in",
    "output_validator/1.ans", "data/invalid_input/1.in", "data/secret/testdata.yaml")}
LITTER = {name: STRAY for name in (
    ".DS_Store", "._1.in", ".hidden.in", ".git/1.in", "__MACOSX/1.in", "1.in~", "#1.in#",
    "1.in.bak", ".1.in.swp", "README", "README.txt", "readme.md", "Makefile.in", "config.h.in",
    "main.cpp", "1.log")}

# The files, and the names of their cases.
LAYOUTS = {
    "kattis": ({**KATTIS, **KATTIS_REST, "problem.yaml": "", "extra/1.in": STRAY},
               ["data/sample/1", "data/secret/g/1"]),
    "korean": (two("입력/1.txt", "출력/1.txt", "입력/2.txt", "출력/2.txt"), ["입력/1", "입력/2"]),
    "companion": ({"p.json": json.dumps({"name": "P", "tests": TESTS}), "tsconfig.json": "{}"},
                  ["p#1", "p#2"]),
    "cph": ({".cph/.a.cpp_1f.prob": json.dumps({"tests": TESTS})},
            [".cph/.a.cpp_1f#1", ".cph/.a.cpp_1f#2"]),
    "litter": ({**two("1.in", "1.ans", "2.in", "2.ans"), **LITTER,
                **dict.fromkeys(["a.out", "sol.out", "1.o"], b"\x7fELF\0\0\1")},
               ["1", "2"]),
}


def pack(files, path):
    contents = {name: text if isinstance(text, bytes) else text.encode()
                for name, text in files.items()}
    if path.suffix in (".zip", ".kpp"):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in contents.items():
                archive.writestr(name, content)
    elif path.suffix:
        with tarfile.open(path, "w" if path.suffix == ".tar" else "w:gz") as archive:
            for name, content in contents.items():
                entry = tarfile.TarInfo("./" + name)
                entry.size = len(content)
                archive.addfile(entry, io.BytesIO(content))
    else:
        write(path, contents)
    return path


@pytest.mark.parametrize("container", ["folder", "p.zip", "p.kpp", "p.tar.gz"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout(tmp_path, layout, container):
    files, names = LAYOUTS[layout]
    done = blizzard("judge", pack(files, tmp_path / container), "--format=json")
    assert [(case["name"], case["verdict"], case["score"], case["warnings"])
            for case in json.loads(done.stdout)["cases"]] == [
                (names[0], "accepted", 20, []), (names[1], "accepted", 0, [])]
    assert done.stderr == ""
    assert os.listdir(tmp_path) == [container]


def test_the_result_does_not_depend_on_how_a_path_is_typed(tmp_path):
    write(tmp_path, {"t/in/g/1.txt": SAMPLE, "t/out/g/1.txt": "21"})
    (tmp_path / "link").symlink_to("t/in")
    for folder, paths in (("t/in", ["."]), ("t/in", ["g"]), ("t/in/g", ["1.txt"]), ("t/out", ["."]),
                          (".", ["link"]), (".", ["t", "./t"]), ("t", [".", "in"]),
                          ("t", ["in", tmp_path / "t" / "out"])):
        cases = results("judge", *paths, cwd=tmp_path / folder, code=1)
        assert [case["claimed"] for case in cases] == [21], (folder, paths)


def test_inputs_and_answers_in_two_archives_or_behind_two_links(tmp_path):
    for name, text in (("in", SAMPLE), ("out", "20")):
        pack({"1.txt": text}, tmp_path / f"{name}.zip")
        (tmp_path / name).symlink_to(write(tmp_path / f"store{len(name)}", {"1.txt": text}))
    assert verdicts("in.zip", "out.zip", cwd=tmp_path) == {"in.zip/1": "accepted"}
    assert verdicts("in", cwd=tmp_path) == {"1": "accepted"}


PASTED = DATA / "pasted"


@pytest.mark.parametrize("name, second", [
    ("answers-below.txt", 36), ("statement.md", 36), ("page-second-wrong.txt", 37),
    ("glued-names", 37)])
def test_answers_kept_beside_their_cases_are_compared(name, second):
    cases = results("judge", PASTED / name, code=int(second != 36))
    assert [(case["verdict"], case["score"], case["claimed"]) for case in cases] == [
        ("accepted", 20, 20), ("accepted" if second == 36 else "wrong_answer", 36, second)]


def test_solve_reads_a_pasted_page_and_reports_its_wrong_answer():
    assert blizzard("solve", PASTED / "statement.md").stdout == "20\n36\n"
    done = blizzard("solve", PASTED / "page-second-wrong.txt", code=1)
    assert done.stdout == "20\n36\n" and "wrong.txt:22: the answer file says 37" in done.stderr


def test_a_pasted_page_grades_a_class_and_no_program_sees_its_answers(tmp_path):
    write(tmp_path, {"echo.py": "print(open(0).read().split()[-1])",
                     "right.py": (DATA / "programs/python-right.py").read_text()})
    rows = results("grade", tmp_path, "--tests", PASTED / "statement.md", "--no-sandbox")
    assert [[case["claimed"] for case in row["cases"]] for row in rows] == [[2, 2], [20, 36]]


@pytest.mark.parametrize("name, container", [("testcase.toml", "TOML"),
                                             ("main.cpp__tests", "FastOlympicCoding")])
def test_a_container_that_is_not_read_is_named(tmp_path, name, container):
    [case] = results("judge", PASTED / name, code=1)
    assert container in case["error"]["message"]
    write(tmp_path, {name: (PASTED / name).read_text(), "1.in": SAMPLE})
    assert f"{name}: cases are not read from {container}" in blizzard("judge", tmp_path).stderr


def test_a_folder_with_its_tests_in_one_archive(tmp_path):
    write(tmp_path, {"p/init.yml": "archive: data.zip", "p/checker.py": "", "a.py": "print(20)",
                     "p/assignment.yaml": "groups: [{name: g, tests: '*', points: 8}]"})
    pack(two("1.in", "1.out", "2.in", "2.out"), tmp_path / "p/data.zip")
    assert verdicts("p", cwd=tmp_path) == {"1": "accepted", "2": "accepted"}
    done = blizzard("judge", "p", "--source=a.py", "--format=json", cwd=tmp_path, code=1)
    assert json.loads(done.stdout)["summary"]["points"] == 4
    pack({"1.in": SAMPLE}, tmp_path / "p/old.zip")
    assert "passed over p/old.zip" in blizzard("judge", "p", cwd=tmp_path, code=2).stderr


def test_says_what_it_passed_over_that_holds_a_case_or_a_score(tmp_path):
    write(tmp_path, {"1.in": SAMPLE, "1.key": "21\n", "2.in (1)": SAMPLE, "1.log": "took\n3\n"})
    assert blizzard("judge", ".", cwd=tmp_path).stderr.splitlines() == [
        "blizzard: passed over ./1.key: it may be an answer, but its name ties it to no input",
        "blizzard: passed over ./2.in (1): it holds a case, but is not named as one; "
        "give it as a path to judge it"]
    assert "is this an answer file?" in blizzard("judge", "1.key", cwd=tmp_path, code=1).stdout


def test_close_relatives_of_the_json_layout(tmp_path):
    write(tmp_path, {"a.json": json.dumps([{"input": SAMPLE, "output": "20"}]),
                     "b.json": json.dumps({"testcases": [{"input": SAMPLE, "expected": 20}]}),
                     "rollup.json": json.dumps([{"input": "main.js", "output": "dist"}])})
    assert verdicts(tmp_path) == {"a": "accepted", "b": "accepted"}


def test_a_lone_txt_is_a_case_if_it_looks_like_one(tmp_path):
    write(tmp_path, {"mine.txt": SAMPLE, "typo.txt": SAMPLE.replace("5 3", "5 4"),
                     "notes.txt": "Due on 3 May.\n", "old.zip": ""})
    done = blizzard("judge", ".", "--format=csv", cwd=tmp_path, code=1)
    assert [line.split(",")[1:3] for line in done.stdout.splitlines()[1:]] == [
        ["mine", "solved"], ["typo", "invalid_input"]]
    assert "passed over ./notes.txt" in done.stderr and "passed over ./old.zip" in done.stderr
    assert verdicts("notes.txt", cwd=tmp_path, code=1) == {"notes": "no_case"}


def test_reports_half_of_a_pair(tmp_path):
    write(tmp_path, {"1.in": SAMPLE, "1.ans": "20", "2.in": SAMPLE, "3.ans": "20"})
    cases = results("judge", tmp_path, code=1)
    assert [[warning["code"] for warning in case["warnings"]] for case in cases] == [
        [], ["no_answer"], []]
    assert verdicts(tmp_path, code=1) == {"1": "accepted", "2": "solved", "3.ans": "no_input"}
    assert results("judge", tmp_path / "2.in")[0]["warnings"] == []
    assert "no case" in blizzard("judge", tmp_path / "3.ans", code=2).stderr


def test_a_broken_json_test_fails_alone(tmp_path):
    tests = [TESTS[0], {"input": "5 3\n1 2\n", "output": "1"}, {"input": [5]},
             {"input": SAMPLE, "output": ""}, {"input": SAMPLE, "output": 21}]
    write(tmp_path, {"a.json": json.dumps({"tests": tests}).encode("utf-16"),
                     "b.prob": json.dumps({"tests": TESTS}, indent=1)[:-20]})
    assert verdicts(tmp_path, code=1) == {"a#1": "accepted", "a#2": "bad_row", "a#3": "bad_json",
                                          "a#4": "solved", "a#5": "wrong_answer", "b": "bad_json"}
    error = results("judge", "a.json", cwd=tmp_path, code=1)[1]["error"]
    assert (error["file"], error["line"]) == ("a.json (input 2)", 2)


def test_links_that_multiply_the_routes_are_cut_off(tmp_path):
    write(tmp_path, {"30/1.in": SAMPLE})
    for level in range(30):
        (tmp_path / str(level)).mkdir()
        for name in "ab":
            (tmp_path / str(level) / name).symlink_to(f"../{level + 1}")
    found = list(verdicts(tmp_path / "0", code=1).values())
    assert found.count("solved") == 8 and set(found) == {"solved", "unreadable"}


def test_names_follow_the_paths_as_typed(tmp_path):
    write(tmp_path, {"[BOJ]/1.in": SAMPLE, "[BOJ]/1.ans": "20", "b/1.in": SAMPLE,
                     os.fsdecode("예제.in".encode("cp949")): SAMPLE})
    assert list(verdicts("[BOJ]", "b/", "b/1.in", cwd=tmp_path)) == ["[BOJ]/1", "b/1"]
    assert list(verdicts("[BOJ]/1.ans", "[BOJ]/1.in", cwd=tmp_path)) == ["[BOJ]/1"]
    write(tmp_path, {"c.txt": SAMPLE, "c.ans": "20"})
    assert verdicts("c.ans", "c.txt", cwd=tmp_path) == {"c": "accepted"}
    assert list(verdicts(tmp_path / "b" / "1.in")) == ["1"]
    assert r"\xbf\xb9\xc1\xa6" in verdicts(tmp_path)
    assert verdicts("-", text=SAMPLE) == {"stdin": "solved"}


def test_answer_files_are_never_guessed_at(tmp_path):
    answers = {"agree.ans": "20", "agree.out": "20\r\n", "differ.ans": "20", "differ.out": "21",
               "empty.ans": "", "two.ans": "20\n20"}
    write(tmp_path, {**answers, "none.in": SAMPLE,
                     **{name[:-3] + "in": SAMPLE for name in answers}})
    assert verdicts(tmp_path, "--require-answers", code=1) == {
        "agree": "accepted", "differ": "answers_disagree", "empty": "no_answer",
        "none": "no_answer", "two": "extra_answers"}
    error = results("judge", "two.in", cwd=tmp_path, code=1)[0]["error"]
    assert (error["file"], error["line"]) == ("two.ans", 2)
