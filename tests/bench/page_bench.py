"""Shows how long the replay page takes to draw a largest case, in headless Chromium."""

import statistics
import tempfile
from pathlib import Path

from browser import open_browser
from programs import blizzard

# The gaps between the frames of 4 seconds of play.
PLAY = """
    const done = arguments[0], times = [];
    document.getElementById('speed').value = 3;
    document.getElementById('play').click();
    const note = (now) => times.push(now) > 1 && now - times[0] > 4000
        ? done(times.slice(1).map((time, i) => time - times[i])) : requestAnimationFrame(note);
    requestAnimationFrame(note);"""


def main():
    print(f"\n{'Page, N = 49, M = 100':<28}{'kB':>10}{'median ms a frame':>18}{'slowest':>18}")
    with tempfile.TemporaryDirectory() as name, open_browser() as browser:
        page = Path(name, "page.html")
        blizzard("generate", "--output", name, "--family=largest", "--count=1")
        for label, arguments in (("one board", []), ("side by side", ["--mistake=four-stay"])):
            blizzard("explain", Path(name, "001-largest.in"), "--html", page, *arguments)
            browser.get(page.as_uri())
            gaps = browser.execute_async_script(PLAY)
            print(f"{label:<28}{page.stat().st_size / 1000:>10.0f}"
                  f"{statistics.median(gaps):>18.1f}{max(gaps):>18.1f}")


if __name__ == "__main__":
    main()
