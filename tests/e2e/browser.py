"""Headless Chromium. Page.review saves pictures if BLIZZARD_SCREENSHOTS names a folder."""

import importlib.util
import os
import shutil
import time
from pathlib import Path

from programs import TIMEOUT

FOUND = shutil.which("chromedriver") and importlib.util.find_spec("selenium")
if FOUND:
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service

LOOKS = Path(__file__).with_name("looks.js").read_text()
DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 844, "scale": 2}

# WebDriver's codes for keys.
ENTER, TAB, SHIFT, CONTROL, SPACE = "\ue007", "\ue004", "\ue008", "\ue009", "\ue00d"
END, HOME, LEFT, RIGHT, BACKSPACE = "\ue010", "\ue011", "\ue012", "\ue014", "\ue003"


class Page:
    """One browser with one tab. Elements are named by CSS selectors."""

    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                     "disable-background-networking", "disable-component-update",
                     "disable-dev-shm-usage", "no-proxy-server",
                     "host-resolver-rules=MAP rebound.test 127.0.0.1, MAP * ~NOTFOUND, "
                     "EXCLUDE 127.0.0.1", *(["no-sandbox"] if os.geteuid() == 0 else [])):
            options.add_argument(f"--{flag}")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")),
                                       options=options)
        self.driver.set_script_timeout(TIMEOUT)
        self.run = self.driver.execute_script
        self.origins, self.scripts = set(), []
        self.reset()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.driver.quit()

    def devtools(self, command, **parameters):
        return self.driver.execute_cdp_cmd(command, parameters)

    def reset(self):
        self.driver.get("about:blank")
        while self.origins:
            self.devtools("Storage.clearDataForOrigin", origin=self.origins.pop(),
                          storageTypes="local_storage")
        while self.scripts:
            self.devtools("Page.removeScriptToEvaluateOnNewDocument", **self.scripts.pop())
        self.set_screen(**DESKTOP)
        self.set_language("en-US")
        self.errors()

    def set_screen(self, width, height, scale=1, dark=False):
        self.screen = {"width": width, "height": height, "scale": scale, "dark": dark}
        self.devtools("Emulation.setDeviceMetricsOverride", width=width, height=height,
                      deviceScaleFactor=scale, mobile=width < 500)
        self.devtools("Emulation.setEmulatedMedia", features=[
            {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}])
        self.settle()

    def run_first(self, source):
        """In each page that is opened from now on, before its own script."""
        self.scripts.append(self.devtools("Page.addScriptToEvaluateOnNewDocument", source=source))

    def hurry(self):
        """Makes the pages' time pass ten times as fast."""
        self.run_first("""
            const now = performance.now.bind(performance);
            performance.now = () => 10 * now();
            for (const name of ['setTimeout', 'setInterval']) {
              const set = window[name];
              window[name] = (work, milliseconds) => set(work, milliseconds / 10);
            }""")

    def set_language(self, languages):
        self.devtools("Emulation.setUserAgentOverride", userAgent="test", acceptLanguage=languages)

    def settle(self):
        self.driver.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def wait(self, condition):
        deadline = time.monotonic() + TIMEOUT
        while not condition():
            assert time.monotonic() < deadline, (self.text(), self.errors())
            time.sleep(0.02)

    def wait_for(self, text, selector="body"):
        self.wait(lambda: text in self.text(selector))

    def loaded(self):
        self.settle()
        self.wait(lambda: self.run("return !document.querySelector('[aria-busy=true]')"))
        self.settle()

    def open(self, where):
        self.driver.get("about:blank")
        self.driver.get(where.as_uri() if isinstance(where, Path) else where)
        self.origins.add(self.run("return location.origin"))
        self.loaded()

    def new_tab(self):
        """Closes this one."""
        old = self.driver.current_window_handle
        self.driver.switch_to.new_window("tab")
        new = self.driver.current_window_handle
        self.driver.switch_to.window(old)
        self.driver.close()
        self.driver.switch_to.window(new)
        self.scripts = []
        self.set_screen(**self.screen)

    def reload(self):
        self.driver.refresh()
        self.loaded()

    def back(self):
        self.driver.back()
        self.loaded()

    @property
    def address(self):
        return self.run("return decodeURIComponent(location.hash)")

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].map("
                        "(element) => element.innerText || element.textContent)", selector)

    def text(self, selector="body"):
        return "\n".join(self.texts(selector))

    def click(self, selector):
        self.find(selector).click()
        self.loaded()

    def value(self, selector):
        return self.run("return document.querySelector(arguments[0]).value", selector)

    def paste(self, text):
        """Over all that the box for a program holds."""
        self.click("#source")
        self.run("source.select()")
        self.devtools("Input.insertText", text=text)

    def drop(self, *paths, x=100, y=60):
        for kind in ("dragEnter", "dragOver", "drop"):
            self.devtools("Input.dispatchDragEvent", type=kind, x=x, y=y, data={
                "items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1})
        self.settle()

    def follow(self, words):
        self.driver.find_element("partial link text", words).click()
        self.loaded()

    def press(self, keys, held=None):
        actions = webdriver.ActionChains(self.driver)
        (actions.key_down(held).send_keys(keys).key_up(held) if held else actions.send_keys(keys)
         ).perform()

    def tab_to(self, selector, held=None):
        """Moves the focus there by the keyboard alone."""
        for _ in range(100):
            if self.run("return document.activeElement.matches(arguments[0])", selector):
                return
            self.press(TAB, held)
        raise AssertionError(f"Tab does not reach {selector}")

    def copy(self, selector):
        """Presses a Copy button, and returns what a paste then gives."""
        self.click(selector)
        self.wait_for("Copied", selector)
        self.run("window.pasted = document.body.appendChild(document.createElement('textarea'));"
                 "pasted.focus()")
        self.press("v", held=CONTROL)
        return self.run("pasted.remove(); return pasted.value")

    def errors(self):
        """What the console has shown since the last time, but for calls that were refused."""
        return [entry["message"] for entry in self.driver.get_log("browser")
                if entry["source"] != "network" and entry["level"] in ("WARNING", "SEVERE")]

    def review(self, name):
        """Checks the page as it is now at both widths and in both themes."""
        before = self.screen
        for label, screen in (("desktop", DESKTOP), ("phone", PHONE)):
            for theme in ("light", "dark"):
                self.set_screen(**screen, dark=theme == "dark")
                if folder := os.environ.get("BLIZZARD_SCREENSHOTS"):
                    self.save_picture(Path(folder, f"{name}-{label}-{theme}.png"))
                faults = self.run(LOOKS + "return faultsOfLooks()")
                assert not faults, f"{name}, {label}, {theme}: {faults}"
                assert self.run("return innerWidth") == screen["width"], (name, label, theme)
        self.set_screen(**before)

    def save_picture(self, path):
        screen = self.screen
        height = self.run("return document.documentElement.scrollHeight")
        self.set_screen(**{**screen, "height": min(height, 2400)})
        self.driver.save_screenshot(str(path))
        self.set_screen(**screen)
