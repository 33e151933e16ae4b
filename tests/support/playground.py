"""What a person does in the playground."""

from playwright.sync_api import expect


def visit(page, server, key=None):
    page.goto(server.url)
    expect(page.locator("#target")).to_be_enabled()
    if key:
        page.fill("#key", key)


def pick(page, side, typed):
    page.click(f"#{side}")
    page.fill("#search", typed)
    page.press("#search", "Enter")


def translate(page, text):
    page.fill("#text", text)
    expect(page.locator("#copy")).to_be_enabled()


def word(page, pane, text):
    return page.locator(f"#{pane} .word").get_by_text(text, exact=True)


def tap(page, target):
    """On whatever is uppermost at its middle, as a finger does."""
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def copied(page, button):
    """What the button puts on the clipboard."""
    page.evaluate(
        "addEventListener('copy', (e) => (self.copied = e.clipboardData.getData('text')))"
    )
    page.click(button)
    expect(page.locator(button)).to_have_text("Copied")
    return page.evaluate("self.copied")


def upload(page, name, content, field="#file"):
    buffer = content if isinstance(content, bytes) else content.encode()
    page.set_input_files(field, {"name": name, "mimeType": "text/plain", "buffer": buffer})
    return row(page, name)


def row(page, name):
    return page.locator(".file", has_text=name)


def downloaded(page, button):
    """The file's name and content."""
    with page.expect_download() as saved:
        button.click()
    return saved.value.suggested_filename, saved.value.path().read_bytes()
