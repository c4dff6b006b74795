"""Every page, light and dark, wide and narrow. KPWEB_TEST_SCREENSHOTS names a folder for pictures of them."""

import os
import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.test import Client

from annotation.accounts.models import User
from annotation.corpora.services import create
from annotation.explore.analyses import VIEWS
from tests.browser.steps import PHONE
from tests.site.crowd import campaign_of
from tests.site.world import STATED, populate, url_of

LOOKS = {"wide-light": {"color_scheme": "light"}, "narrow-dark": PHONE | {"color_scheme": "dark"}}
OTHER_LOOKS = {"wide-dark": {"color_scheme": "dark"}, "narrow-light": PHONE}
FOLDER = os.environ.get("KPWEB_TEST_SCREENSHOTS")


@pytest.fixture
def pages(transactional_db, home):
    """A browser's cookies, and the paths to open."""
    world = populate(user := User.objects.create_superuser("administrator"))
    (client := Client()).force_login(user)
    client.cookies.update(world.annotator.cookies)
    full = [url_of(own, world) for _, own in STATED.values() if "/api/" not in own or "docs" in own]
    full += [f"/corpora/{world.values['corpus']}/explore/{view}/" for view in VIEWS]
    full += [
        campaign_of(user.corpora.first(), consent="I agree.").invites.get().get_absolute_url(),
        "/nowhere/",
    ]
    world.values["corpus"] = create("Empty", user).pk
    empty = [url_of(own, world) for _, own in STATED.values() if own.startswith("/corpora/{")]
    is_page = {path: client.get(path) for path in full + empty}
    paths = [path for path, own in is_page.items() if b"<html" in own.getvalue()]
    return client.cookies, paths


def faults_of(page, name):
    if FOLDER:
        page.screenshot(path=Path(FOLDER, f"{name}.png"), full_page=True)
    found = [
        f"{own['id']}: {own['nodes'][0]['html'][:150]}"
        for own in Axe().run(page).response["violations"]
        if own["impact"] in {"serious", "critical"}
    ]
    too_wide = page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]
    return [f"{name}: {fault}" for fault in found + ["it scrolls sideways"] * too_wide]


@pytest.mark.parametrize("look", LOOKS | (OTHER_LOOKS if FOLDER else {}))
def test_every_page_is_accessible_and_fits(look, pages, live_server, new_page):
    (cookies, paths), faults = pages, []
    page = new_page(**(LOOKS | OTHER_LOOKS)[look])
    page.context.add_cookies(
        [
            {"name": name, "value": own.value, "url": live_server.url}
            for name, own in cookies.items()
        ]
    )
    page.on(
        "console",
        lambda line: (
            line.type == "error" and line.location["url"] != page.url and faults.append(line.text)
        ),
    )
    assert len(paths) > 70
    for number, path in enumerate(paths):
        page.goto(live_server.url + path)
        if "docs" in path:
            page.locator(".opblock").first.wait_for()
        name = f"{look}-{number:02}{re.sub(r'[^a-z]+', '-', path)[:40]}"
        faults += faults_of(page, name)
        if (
            re.search(r"/(login|password|try|tokens|upload|new)/$", path)
            and page.locator("main form .primary").count()
        ):
            page.locator("main form").evaluate_all(
                "forms => forms.forEach(form => { form.noValidate = true; form.querySelectorAll('[required]').forEach(field => field.value = '') })"
            )
            page.locator("main form:has([required]) .primary").evaluate_all(
                "buttons => buttons[0]?.click()"
            )
            page.wait_for_timeout(300)
            faults += faults_of(page, f"{name}error")
    assert not faults, "\n".join(faults)
