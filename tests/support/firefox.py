"""Drives an installed Firefox over Marionette. Playwright needs a build of its own."""

import json
import os
import socket
import subprocess
from contextlib import contextmanager

from tests.support.serving import eventually

PREFERENCES = {
    "marionette.port": 0,  # any that is free
    "network.dns.disabled": True,  # with the rest, it asks nothing of any other host
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "browser.download.folderList": 2,  # into browser.download.dir
}
ENTER, DOWN = "\ue007", "\ue015"


class Firefox:
    def __init__(self, stream, downloads):
        self._stream, self.downloads = stream, downloads
        self._receive()  # its greeting
        self.send("NewSession")

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._receive()
        assert not error, error["message"]
        return result.get("value") if isinstance(result, dict) else result

    def run(self, script, *arguments):
        return self.send("ExecuteScript", script=script, args=arguments, sandbox=None)

    def texts(self, selector):
        """Of the elements that are shown."""
        shown = "[...document.querySelectorAll(arguments[0])].filter((e) => e.checkVisibility())"
        return self.run(f"return {shown}.map((e) => e.textContent)", selector)

    def expect(self, selector, *texts):
        eventually(lambda: self.texts(selector) == list(texts))

    def find(self, selector):
        script = "return document.querySelector(arguments[0])"
        return eventually(lambda: self.run(script, selector))

    def type(self, selector, keys):
        (id,) = self.find(selector).values()
        self.send("ElementSendKeys", id=id, text=keys)

    def press(self, selector, pointer="mouse"):
        """With a "mouse", or by "touch"."""
        eventually(lambda: self.texts(selector))
        target = self.find(selector)
        self.run("arguments[0].scrollIntoView({ block: 'nearest' })", target)
        steps = [{"type": "pointerMove", "origin": target, "x": 0, "y": 0}]
        steps += [{"type": step, "button": 0} for step in ("pointerDown", "pointerUp")]
        source = {"type": "pointer", "id": pointer, "parameters": {"pointerType": pointer}}
        self.send("PerformActions", actions=[source | {"actions": steps}])


@contextmanager
def firefox(program, profile):
    (downloads := profile / "downloads").mkdir()
    preferences = PREFERENCES | {"browser.download.dir": str(downloads)}
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = program, "--headless", "--marionette", "--no-remote", "--profile", profile
    environment = os.environ | {"HOME": str(profile), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    with subprocess.Popen(command, env=environment) as process:
        try:
            announced = profile / "MarionetteActivePort"
            port = int(eventually(lambda: announced.exists() and announced.read_text()))
            connection = socket.create_connection(("127.0.0.1", port), timeout=120)
            with connection, connection.makefile("rwb") as stream:
                yield Firefox(stream, downloads)
        finally:
            process.terminate()
