"""One browser and one scripted server for all of the page's tests."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import copying
from tests.support.playground import DESKTOP, PHONE
from tests.support.serving import require, serving

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    require(path := shutil.which("chromium") or shutil.which("google-chrome"), "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking"]
        )


def _page(browser, device):
    """Any script error, breach of the content policy or request to another host fails the test."""
    page, faults = browser.new_page(**device), []

    def on_request(request):
        if "//127.0.0.1:" not in request.url and not request.url.startswith("data:"):
            faults.append(request.url)

    page.on("pageerror", faults.append)
    page.on("console", lambda message: "Policy" in message.text and faults.append(message))
    page.on("request", on_request)
    yield page
    page.close()
    assert not faults


@pytest.fixture
def page(browser):
    yield from _page(browser, DESKTOP)


@pytest.fixture
def phone(browser):
    yield from _page(browser, PHONE)


@pytest.fixture(scope="package")
def site(copying_bundle, tmp_path_factory):
    """English into German, French and Romanian, and German into English. No keys, and no store."""
    back = copying.write_bundle(tmp_path_factory.mktemp("back"), sources=["de"], targets=["en"])
    limits = {"max_characters": 30_000, "max_file_bytes": 2**20}
    with serving(None, model=[str(copying_bundle), str(back)], **limits) as client:
        yield client
