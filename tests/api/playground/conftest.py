"""One browser and one scripted server for all of the page's tests."""

import shutil
from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import copying
from tests.support.serving import require, serving

expect.set_options(timeout=30_000)

DEVICES = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 360, "height": 700}, "has_touch": True},
}


@pytest.fixture(scope="package")
def browser():
    require(path := shutil.which("chromium") or shutil.which("google-chrome"), "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking", "--disable-gpu"]
        )


@pytest.fixture(scope="package")
def window(browser):
    """From a device to its one window, and its faults. A new one costs more than most tests."""

    @cache
    def window(device):
        page, faults = browser.new_page(**DEVICES[device], reduced_motion="reduce"), []

        def on_request(request):
            if "//127.0.0.1:" not in request.url and not request.url.startswith("data:"):
                faults.append(request.url)

        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Policy" in message.text and faults.append(message))
        page.on("request", on_request)
        return page, faults

    return window


def _lend(page, faults):
    """Any script error, breach of the content policy or request to another host fails the test."""
    faults.clear()
    yield page
    page.unroute_all(behavior="ignoreErrors")
    page.mouse.move(0, 0)
    if page.url.startswith("http"):
        page.evaluate(
            "localStorage.clear(), sessionStorage.clear(), location.assign('about:blank')"
        )
        page.wait_for_url("about:blank")
    assert not faults


@pytest.fixture
def page(window):
    yield from _lend(*window("desktop"))


@pytest.fixture
def phone(window):
    yield from _lend(*window("phone"))


@pytest.fixture(scope="package")
def site(copying_bundle, tmp_path_factory):
    """English into German, French and Romanian, and German into English. No keys, and no store."""
    back = copying.write_bundle(tmp_path_factory.mktemp("back"), sources=["de"], targets=["en"])
    limits = {"max_characters": 30_000, "max_file_bytes": 2**20}
    with serving(None, model=[str(copying_bundle), str(back)], **limits) as client:
        yield client
