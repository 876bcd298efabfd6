"""Headless Firefox. Debian has no geckodriver, so this speaks its protocol, Marionette."""

import base64
import json
import os
import shutil
import socket
import subprocess

from browser import LOOKS
from programs import TIMEOUT, wait_until

PROGRAM = shutil.which("firefox-esr") or shutil.which("firefox")
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0,
               "network.captive-portal-service.enabled": False,
               "network.connectivity-service.enabled": False}


class Firefox:
    """The few things that its test does, under the names that browser.Page has for them."""

    def __init__(self, profile):
        profile.mkdir(exist_ok=True)
        (profile / "user.js").write_text("".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
            for name, value in PREFERENCES.items()))
        port = profile / "MarionetteActivePort"
        port.unlink(missing_ok=True)
        self.process = subprocess.Popen(
            [PROGRAM, "--headless", "--marionette", "--no-remote", "--profile", profile],
            env={"HOME": profile, "PATH": os.environ["PATH"]}, stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL)
        try:
            wait_until(lambda: port.exists() and port.read_text())
            self.stream = socket.create_connection(("127.0.0.1", int(port.read_text())),
                                                   TIMEOUT).makefile("rwb")
            self.receive()
            self.send("WebDriver:NewSession")
        except BaseException:
            self.process.kill()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *error):
        try:
            self.send("Marionette:Quit")
            self.process.wait(TIMEOUT)
        finally:
            self.process.kill()

    def receive(self):
        length = int(b"".join(iter(lambda: self.stream.read(1) or b":", b":")))
        return json.loads(self.stream.read(length))

    def send(self, command, **parameters):
        message = json.dumps([0, 1, command, parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert error is None, error
        return result.get("value")

    def run(self, script, *arguments):
        return self.send("WebDriver:ExecuteScript", script=script, args=arguments)

    def text(self, selector="body"):
        return self.run("return [...document.querySelectorAll(arguments[0])].map("
                        "(element) => element.innerText).join('\\n')", selector)

    def value(self, selector):
        return self.run("return document.querySelector(arguments[0]).value", selector)

    def wait_for(self, text, selector="body"):
        wait_until(lambda: text in self.text(selector))

    def open(self, url):
        self.send("WebDriver:Navigate", url=url)
        wait_until(lambda: self.text("main[aria-busy=false]"))

    def find(self, selector):
        [handle] = self.send("WebDriver:FindElement", using="css selector", value=selector).values()
        return handle

    def click(self, selector):
        self.send("WebDriver:ElementClick", id=self.find(selector))

    def type(self, selector, text):
        self.send("WebDriver:ElementSendKeys", id=self.find(selector), text=text)

    def review(self, name):
        for theme in ("light", "dark"):
            assert self.run("return document.documentElement.dataset.theme") == theme
            assert self.run(LOOKS + "return window.faultsOfLooks()") == []
            if folder := os.environ.get("BLIZZARD_SCREENSHOTS"):
                with open(f"{folder}/{name}-firefox-{theme}.png", "wb") as picture:
                    picture.write(base64.b64decode(self.send("WebDriver:TakeScreenshot")))
            self.click("#theme")
