"""A stored batch reports what `judge` would, or else refuses the files. It is never stale."""

import random

import pytest

from programs import SAMPLE, blizzard, write

GAP = "3 1\n0 0 0\n0 0 0\n0 1 0\n1 1\n"
INPUTS = [SAMPLE, "\n\n" + SAMPLE, "Title\n" + SAMPLE, SAMPLE.replace("\n", "\r\n"), GAP,
          "\n\n" + GAP, SAMPLE + GAP, SAMPLE + "\n" + GAP, GAP + "x", GAP + "y", "5 3\n", ""]
ANSWERS = [None, "20", "20\n", "19", "Answer\n20", "Output\n20", "\nAnswer\n20", "x", "y", "",
           "20\n0", "20\n\n0", "20\n1"]


def save(folder, name, text):
    (folder / name).unlink(missing_ok=True)
    if text is not None:
        write(folder, {name: text})


@pytest.mark.parametrize("flags", [[], ["--strict"]], ids=["lenient", "strict"])
def test_submit_reports_what_judge_does_through_any_edits(start_server, database, tmp_path, flags):
    server = start_server("--db", database)
    chance = random.Random(len(flags))
    write(tmp_path, {"a.in": SAMPLE, "a.ans": "20", "b.in": GAP})
    # The first edit changes nothing but a warning.
    edits = [("a.ans", "20"), ("a.ans", "Answer\n20")] + [
        (chance.choice("ab") + suffix, chance.choice(texts))
        for suffix, texts in chance.choices([(".in", INPUTS), (".ans", ANSWERS)], k=30)]
    refusals = 0
    for name, text in edits:
        save(tmp_path, name, text)
        arguments = [tmp_path, "--format=jsonl", *flags]
        judged = blizzard("judge", *arguments, code=None)
        stored = server.run("submit", *arguments, "--id=s", "--wait", code=None)
        if stored.returncode == 2:
            assert "choose another --id" in stored.stderr and stored.stdout == ""
            refusals += 1
            server.run("delete", "s")
            stored = server.run("submit", *arguments, "--id=s", "--wait", code=None)
        assert (stored.returncode, stored.stdout) == (judged.returncode, judged.stdout), text
    assert 0 < refusals < len(edits) - 1
