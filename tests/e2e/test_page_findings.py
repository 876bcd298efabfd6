"""Each kind of finding reads the same in the terminal and on every page, in both languages."""

import pytest

from programs import blizzard
from spoilt import spoilt
from web import plain_text, saved_replies

OVERFLOW = ("made < n * n - 1;", "made < n * n - 3;")
LAST_RUN = ("if (run < 4)", "if (run < 4 || i + run == length)")
EDGE = ("for (; s > 0;", "for (s -= d == 2 && s == n / 2; s > 0;")

# For each, what is said in English and in Korean, and the changes to the right C program.
FINDINGS = {
    "wrong-marbles": ("It was last written in main()", "마지막으로 값을 쓴 곳", [OVERFLOW]),
    "missed-step": ("That step is missed in Explode()", "이 단계를 빠뜨린 곳", [LAST_RUN]),
    "spiral": ("does not follow the spiral", "나선 순서가 틀렸습니다",
               [("place[r][c] = length;", "place[r][c] = length - (length > 8);")]),
    "scoring": ("the fault is in the scoring", "점수를 더하는 곳",
                [("run * line[i]", "run + line[i]")]),
    "crash": ("It crashes in", "비정상 종료한 곳",
              [("int made = 0;", "int made = *(volatile int*)(length ? &next[2400] : 0);")]),
    "endless-loop": ("It keeps going round the loop in main()", "끝나지 않는 반복문",
                     [("memset(line + i, 0, run * sizeof(int));", "fflush(stdout);")]),
    "when": ("It goes wrong when the spell reaches the edge", "틀리는 조건", [EDGE]),
    "pair": ("these two mistakes", "이 두 실수를 함께", [LAST_RUN, OVERFLOW]),
    "partly": ("but something else is wrong too", "다른 잘못도 있습니다",
               [("&n, &spells);", "&n, &spells);\nscore = n == 49;"),
                ("(points = Explode()) > 0;) score += points;",
                 "(points = Explode()) > 0;) { score += points; CloseGaps(); break; }")]),
    "set-up": ("Put this right before anything else", "무엇보다 먼저",
               [('printf("%d', 'printf("answer: %d')])}


def sentences(diagnosis, language):
    phrases = [phrase for failure in diagnosis["failures"]
               for phrase in failure.get("explanation", [])]
    phrases += [diagnosis["preface"]] if "preface" in diagnosis else []
    return [phrase[language].replace("`", "") for phrase in phrases]


def check_page(page, where, diagnosis, finding):
    english, korean, _ = FINDINGS[finding]
    for locale, language, words in [("ko", "korean", korean), ("en", "english", english)]:
        page.set_language(locale)
        page.open(where)
        page.wait_for(words)
        text = page.text()
        assert [each for each in sentences(diagnosis, language) if each not in text] == []
    if "source" in diagnosis["failures"][0]:
        assert page.text(".code mark").strip() in diagnosis["failures"][0]["source"]
        assert not any("Have the program print" in each for each in page.texts(".replay")[:1])


@pytest.mark.parametrize("finding", FINDINGS)
def test_a_hunts_page_says_all_that_its_terminal_does(page, tmp_path, finding):
    english, _, changes = FINDINGS[finding]
    text = blizzard("hunt", spoilt(tmp_path, *changes), "--time-limit=0.3", "--shrink-budget=2",
                    "--html=a.html", cwd=tmp_path, code=1).stdout.replace("`", "")
    diagnosis = saved_replies(tmp_path / "a.html")["GetFeedback/"]["feedback"]["diagnosis"]
    assert english in text and all(each in text for each in sentences(diagnosis, "english"))
    check_page(page, tmp_path / "a.html", diagnosis, finding)
    page.review(f"finding-{finding}")


def test_a_students_feedback_says_the_same(page, start_server, start_worker, tmp_path):
    server = start_server(tokens=True, http=True)
    for finding, (_, _, changes) in FINDINGS.items():
        spoilt(tmp_path / "class", *changes, name=f"{finding}.c")
    blizzard("generate", "--output=tests", "--count=40", cwd=tmp_path)
    start_worker(*server.flags)
    server.run("grade", tmp_path / "class", "--id=week", "--tests", tmp_path / "tests",
               "--time-limit=0.3", "--feedback", tmp_path / "pages")
    for finding, (english, korean, _) in FINDINGS.items():
        saved = tmp_path / f"pages/{finding}.html"
        [reply] = [reply for key, reply in saved_replies(saved).items() if "GetFeedback" in key]
        assert english in plain_text(saved) and korean in plain_text(saved), finding
        for where in (saved, server.link("week", finding)):
            check_page(page, where, reply["feedback"]["diagnosis"], finding)
