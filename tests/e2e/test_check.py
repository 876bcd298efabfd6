"""blizzard-check, called as Kattis tools, DOMjudge and Polygon call it."""

import subprocess
from xml.etree import ElementTree

import pytest

from programs import DATA, ROOT, blizzard, write

LEGAL = (ROOT / "examples" / "chain-reaction.in").read_text()  # Worth 14.


def check(*arguments, **options):
    return blizzard(*arguments, program="blizzard-check", **options)


def validate(content, *flags, valid):
    """Returns the reason, once both protocols have agreed on it."""
    options = {"text": content.encode() if isinstance(content, str) else content, "encoding": None}
    kattis = check("kattis-input", *flags, code=42 if valid else 43, **options).stderr
    testlib = check("testlib-input", *flags, code=0 if valid else 3, **options).stderr
    assert testlib == (b"" if valid else b"FAIL " + kattis)
    return kattis.decode()


def test_the_validator_takes_only_legal_clean_files():
    folders = ("traps", "warned", "invalid", "messy", "multi")
    paths = [path for folder in folders for path in (DATA / folder).glob("*.in")]
    assert len(paths) == 50
    for path in paths:
        clean = path.parent.name == "traps" or path.stem in ("clean", "answer-bom-crlf")
        reason = validate(path.read_bytes(), valid=clean and b"\r" not in path.read_bytes())
        assert clean or reason.startswith("stdin"), path


@pytest.mark.parametrize("text, reason", [
    (LEGAL[:-1], ":7: the last line has no line feed"),
    (LEGAL + "\n", ":8: there is more after the last spell"),
    ("\n" + LEGAL, ":1: the line is blank"),
    ("\ufeff" + LEGAL, ":1: the file starts with a byte-order mark"),
    (LEGAL.replace("\n", "\r\n"), ":1: the line ends in a carriage return"),
    (LEGAL[:-1] + " \n", ":7: there is a space too many"),
    (LEGAL.replace(" ", "\t"), r':1: "\x09" stands where a space is due'),
    ("0" + LEGAL, ':1: "0" stands where "5" is due'),
    ("1\n" + LEGAL, ": a test is one case with no count, unless --several is given")])
def test_the_validator_names_the_flaw(text, reason):
    assert validate(text, valid=False) == f"stdin{reason}\n"


@pytest.mark.plain_only
def test_the_validator_takes_several_cases_and_other_rules_when_told():
    many = LEGAL * 40_000
    validate(many, "--several", valid=True)
    validate("40000\n" + many, "--several", "--testset", "tests", "--group=1", valid=True)
    assert "stdin:280001:" in validate(many + " " + LEGAL, "--several", valid=False)
    assert "announced" in validate("3\n" + LEGAL * 2, "--several", valid=False)
    validate("02\n" + LEGAL * 2, "--several", valid=False)
    rightwards = LEGAL[:-4] + "0 1\n"
    validate(rightwards, valid=False)
    validate(rightwards, "--rules", "codetree", valid=True)


def judge(folder, output, code, case=LEGAL, answer="14\n", flags=()):
    """Returns the message, once both protocols have given the verdict of this testlib code."""
    write(folder, {"in": case, "ans": answer, "out": output})
    feedback = folder / "feedback"
    feedback.mkdir(exist_ok=True)
    with open(folder / "out") as stream:
        check("kattis-output", "in", "ans", "feedback/", *flags, stdin=stream, cwd=folder,
              code=[42, 43, 43, 3][code])
    message = (feedback / "judgemessage.txt").read_text()
    said = check("testlib", *flags, "in", "out", "ans", "report", cwd=folder, code=code).stderr
    assert said == ["ok ", "wrong answer ", "wrong output format ", "FAIL "][code] + message
    assert (folder / "report").read_text() == message
    check("testlib", *flags, "in", "out", "ans", "report", "-appes", cwd=folder, code=code)
    result = ElementTree.parse(folder / "report").getroot()
    assert (result.get("outcome"), result.text + "\n") == (
        ["accepted", "wrong-answer", "presentation-error", "fail"][code], message)
    return message


@pytest.mark.parametrize("output", ["14", "14\r\n\r\n", "\ufeff14\n", "\ufeff \t14 "])
def test_whitespace_never_matters(tmp_path, output):
    judge(tmp_path, output, 0)
    assert not (tmp_path / "feedback" / "teammessage.txt").exists()


@pytest.mark.parametrize("output, code, reason", [
    ("15\n", 1, "expected 14, got 15"), ("-14", 1, "got -14"), ("", 2, "no score"),
    ("014", 2, "leading zero"), ("+14", 2, "sign"), ("14.0", 2, "not an integer"),
    ("14 14", 2, "follows the last score"), ("#1 14", 2, "not an integer"),
    ("4294967310", 2, "beyond any score"), (b"<&\x1b\xff", 2, r"<&\x1b\xff"),
    ("1" * 300_000, 2, "beyond any score")], ids=lambda value: repr(value)[:20])
def test_says_why_an_output_is_wrong_and_tells_the_team_nothing_secret(tmp_path, output, code,
                                                                       reason):
    assert reason in judge(tmp_path, output, code)
    told = (tmp_path / "feedback" / "teammessage.txt").read_text()
    assert told and not set(told) & set('0123456789"')


@pytest.mark.parametrize("output", ["14", "15", "junk"])
def test_a_bad_answer_or_input_is_the_jurys_fault_whatever_the_output(tmp_path, output):
    assert "ans:1: the answer file says 15, but the score is 14" in judge(
        tmp_path, output, 3, answer="15")
    judge(tmp_path, output, 3, answer="")
    judge(tmp_path, output, 3, answer="14\n14\n")
    judge(tmp_path, output, 3, case=LEGAL * 2, answer="14\n15\n")
    assert "in:2:" in judge(tmp_path, output, 3, case="5 1\n1 2\n")


def test_checks_several_cases_and_other_rules(tmp_path):
    files = {"case": "2\n" + LEGAL * 2, "answer": "#1 14\n#2 14\n"}
    judge(tmp_path, "14\n14\n", 0, **files)
    judge(tmp_path, "#1 14\n#2 14\n", 0, **files)
    assert "case 2: expected 14, got 0" in judge(tmp_path, "14\n0\n", 1, **files)
    judge(tmp_path, "14\n", 2, **files)
    judge(tmp_path, "#2 14\n#1 14\n", 2, **files)
    case, answer = ((DATA / "codetree" / name).read_text() for name in ("1.in", "1.ans"))
    judge(tmp_path, answer, 0, case, answer, flags=["--rules=codetree"])


@pytest.mark.parametrize("encoding, space", [("cp949", "\u3000"), ("cp1252", "\xa0"),
                                             ("utf-16", " ")])
def test_the_jurys_files_may_be_in_any_promised_encoding(tmp_path, encoding, space):
    judge(tmp_path, "14", 0, LEGAL.replace(" ", space).encode(encoding), "14".encode(encoding))


def test_an_endless_output_is_cut_off(tmp_path):
    write(tmp_path, {"in": LEGAL, "ans": "14"})
    with subprocess.Popen(["yes", "14"], stdout=subprocess.PIPE) as endless:
        check("kattis-output", "in", "ans", ".", stdin=endless.stdout, cwd=tmp_path, code=43)


def test_the_flags_that_bapctools_adds_change_no_verdict(tmp_path):
    flags = ["case_sensitive", "space_change_sensitive", "--rules", "boj"]
    judge(tmp_path, "14\n", 0, flags=flags)
    judge(tmp_path, "15\n", 1, flags=flags)
    judge(tmp_path, "14\n", 3, answer="15\n", flags=flags)


def test_without_an_answer_file_the_engine_decides_alone(tmp_path):
    for output, code in (("14", 0), ("15", 1), ("x", 2)):
        write(tmp_path, {"in": LEGAL, "out": output})
        check("testlib", "in", "out", cwd=tmp_path, code=code)


def test_a_missing_output_is_the_solutions_fault_and_any_other_file_the_jurys(tmp_path):
    write(tmp_path, {"in": LEGAL, "ans": "14"})
    check("testlib", "in", "none", "ans", cwd=tmp_path, code=2)
    for arguments in (["testlib", "none", "ans", "ans"], ["testlib", "in", "ans", "none"],
                      ["testlib", "in", "ans", "ans", "none/report"],
                      ["kattis-output", "in", "ans", "none"]):
        assert "No such file" in check(*arguments, text="14", cwd=tmp_path, code=3).stderr


@pytest.mark.parametrize("arguments", [
    [], ["kattis"], ["kattis-input", "1.in"], ["kattis-input", "--rules"], ["testlib", "a"],
    ["kattis-input", "--rules=x"], ["kattis-input", "--strict"], ["kattis-output", "a", "b"]])
def test_wrong_usage_is_never_a_verdict(arguments):
    assert "see blizzard-check --help" in check(*arguments, code=3).stderr


def test_help_and_version():
    assert "Examples:" in check("--help").stdout
    assert check("--version").stdout.split()[1] == blizzard("--version").stdout.split()[1]
