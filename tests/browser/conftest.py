import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=20_000)
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


def is_fault(message):
    # htmx logs its errors and does not throw them. Tests cut the network on purpose.
    from_htmx = message.startswith("htmx:") and "Failed to fetch" not in message
    return from_htmx or "Content Security Policy" in message


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("KPWEB_CHROMIUM") or shutil.which("chromium")
    assert path, "Install Chromium, or set KPWEB_CHROMIUM to its path."
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop here
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def new_page(browser):
    """Opens a browser of someone's own. A script error, or a load that the policy blocks, fails the test."""
    faults, contexts = [], []

    def open_page(**options):
        page = browser.new_context(
            **{"viewport": {"width": 1400, "height": 900}} | options
        ).new_page()
        contexts.append(page.context)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: is_fault(line.text) and faults.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
