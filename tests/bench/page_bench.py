"""Times the pages in headless Chromium: a large class, a large batch, and a long replay."""

import statistics
import tempfile
import time
from pathlib import Path

from api import Api
from browser import Page
from class_bench import running
from programs import SAMPLE, Server, blizzard, empty_board

STUDENTS, TESTS, CASES, ROUNDS = 1_000, 100, 1_000_000, 5

# The milliseconds from the start of the navigation until the view has been drawn.
WHEN_DRAWN = """
    window.drawn = new Promise((done) => {
      const look = () => document.querySelector('main[aria-busy=false]') ?
          requestAnimationFrame(() => done(performance.now())) : requestAnimationFrame(look);
      look();
    });"""

# The gaps between the frames of 4 seconds, in each of which `act` is called.
FRAMES = """
    const done = arguments[0], times = [];
    const note = (now) => (act(), times.push(now)) > 1 && now - times[0] > 4000
        ? done(times.slice(1).map((time, i) => time - times[i])) : requestAnimationFrame(note);
    requestAnimationFrame(note);"""


def fill_class(api):
    """Each program prints 0, which is right on all of the tests but every seventh."""
    api.put(*(empty_board(i) if i % 7 else SAMPLE + " " * i for i in range(1, TESTS + 1)))
    for i in range(STUDENTS):
        submission = api.hand_in(f"student {i}", f"print({i % 10})")
        if i < 10:
            api.work(b"20" if i == 0 else b"0")
    assert api.graded(submission).max_points == TESTS


def fill_batch(api):
    for first in range(0, CASES, 1000):
        api.SubmitCases(batch_id="b", first_index=first, keep_open=first + 1000 < CASES, cases=[
            {"name": f"case-{i}", "text": SAMPLE, "expected_score": 20 + (i % 1000 == 999)}
            for i in range(first, first + 1000)])
    while not api.GetBatch(batch_id="b", wait={"seconds": 60}).batch.HasField("end_time"):
        time.sleep(1)


def show_drawing(page, label, where, selector, count):
    times = []
    for _ in range(ROUNDS):
        page.open(where)
        times.append(page.driver.execute_async_script("drawn.then(arguments[0])"))
        assert page.run("return document.querySelectorAll(arguments[0]).length", selector) == count
    print(f"{label:<44}{statistics.median(times):>12.0f}{max(times):>12.0f}")


def show_frames(page, label, script):
    gaps = page.driver.execute_async_script(script + FRAMES)
    print(f"{label:<44}{statistics.median(gaps):>12.1f}{max(gaps):>12.1f}")


def main():
    with tempfile.TemporaryDirectory() as name, running(Server(Path(name), http=True)) as server:
        saved = Path(name, "page.html")
        fill_class(Api(server))
        fill_batch(Api(server))
        server.run("gradebook", "w", "--wait", "--output", saved)
        with Page() as page:
            page.devtools("Page.addScriptToEvaluateOnNewDocument", source=WHEN_DRAWN)
            print(f"\n{'Until drawn, ms':<44}{'median':>12}{'slowest':>12}")
            for label, address, count in [
                    ("a batch of a million", "", 100), ("its last page", "&from=999900", 100),
                    ("its wrong answers", "&verdict=VERDICT_WRONG_ANSWER", 100),
                    ("its last case, by name", "&name=999999", 1)]:
                show_drawing(page, label, f"{server.url}/#batch=b{address}", "#cases a", count)
            size = f"{saved.stat().st_size / 1e6:.0f} MB"
            show_drawing(page, f"a saved class, {size}", saved, "#grid svg", STUDENTS)
            show_drawing(page, f"a class of {STUDENTS:,} by {TESTS}", server.url + "/#assignment=w",
                         "#grid svg", STUDENTS)

            print(f"\n{'A frame, ms':<44}{'median':>12}{'slowest':>12}")
            show_frames(page, "scrolling that class", "const act = () => scrollBy(0, 80);")
            blizzard("generate", "--output", name, "--family=largest", "--count=1")
            for label, arguments in (("one board", []), ("two boards", ["--mistake=four-stay"])):
                blizzard("explain", Path(name, "001-largest.in"), "--html", saved, *arguments)
                page.open(saved)
                show_frames(page, f"playing {label}, {saved.stat().st_size / 1000:.0f} kB",
                            "speed.click(); play.click(); const act = () => {};")


if __name__ == "__main__":
    main()
