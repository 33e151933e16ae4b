"""The examples in /docs run as they stand, in a real browser."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.support.serving import require, serving

FILES = {
    "/v1/files": ("a.txt", b"The cat sleeps."),
    "/v1/glossaries": ("a.csv", b"cat,Kater"),
}
WITHOUT_FILE = "/v1/translate", "/v1/memories"
"""One route for each kind of body."""


@pytest.mark.slow
def test_each_example_runs(copying_bundle, tmp_path):
    require(chromium := shutil.which("chromium"), "Chromium")
    database = f"sqlite:///{tmp_path}/store.db"
    with serving(copying_bundle, database=database) as api, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto(f"{api.url}/docs")
        for path in [*FILES, *WITHOUT_FILE]:
            route = page.locator(f'.opblock-post:has([data-path="{path}"])')
            route.locator(".opblock-summary-control").click()
            route.locator(".try-out__btn").or_(route.locator(".execute")).first.wait_for()
            if not route.locator(".execute").count():
                route.locator(".try-out__btn").click()
            if path in FILES:
                name, content = FILES[path]
                file = {"name": name, "mimeType": "text/plain", "buffer": content}
                route.locator('[data-property-name="file"] input[type=file]').set_input_files(file)
            with page.expect_response(api.url + path) as answer:
                route.locator(".execute").click()
            assert answer.value.ok, (path, answer.value.text())
