"""What a person does on the pages."""

import re

from playwright.sync_api import expect

PASSWORD = "plum-ladder-42"
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def become_administrator(page, server):
    page.goto(server.setup_link)
    page.fill("[name=username]", "administrator")
    for field in ("password1", "password2"):
        page.fill(f"[name={field}]", PASSWORD)
    click(page, "Create and log in")


def upload(page, path):
    click(page, "Upload a corpus", "link")
    page.set_input_files("[name=files]", path)
    click(page, "Preview")
    click(page, "Import")
    page.wait_for_url(re.compile(r"/corpora/\d+/$"))


def run_and_compare(page):
    click(page, "Run methods", "link")
    click(page, "Run and compare")
    page.wait_for_url(re.compile(r"/comparisons/\d+/"), timeout=120_000)
    expect(page.locator("#scores tbody tr")).to_have_count(4)


def cytoscape(page, expression):
    return page.locator(".canvas").evaluate(
        f"canvas => {{ const cy = canvas._cyreg.cy; return {expression} }}"
    )


def open_graph(page, label):
    click(page, f"Graph of {label}", "link")
    expect(page.locator(".graphs h3").first).to_have_text(label)
    expect(page.locator(".graph")).to_have_count(1)
    expect(page.locator(".nodes li").first).to_be_visible()
    assert page.locator(".edges tbody tr").count() == cytoscape(page, "cy.edges().length") > 0


def open_campaign(page, **settings):
    """From a corpus's page. Returns the invite link."""
    click(page, "Campaigns", "link")
    click(page, "New campaign", "link")
    for name, value in settings.items():
        field = page.locator(f"[name={name}]")
        if field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(index=value)
        else:
            field.fill(str(value))
    click(page, "Open the campaign")
    return page.get_by_label("Invite link").input_value()


def join(page, invite, name):
    page.goto(invite)
    page.fill("[name=name]", name)
    click(page, "Join")
    click(page, "Start labelling", "link")
    expect(page.locator("#saved")).to_have_text("Saved")
    return page


def point(page, words, nth=0, at_end=False):
    """Where some characters of the text begin or end on the screen."""
    return page.locator("#text").evaluate(
        """(text, [words, nth, atEnd]) => {
          let offset = -1;
          for (let n = 0; n <= nth; n++) offset = text.textContent.indexOf(words, offset + 1);
          if (offset < 0) throw new Error(`"${words}" is not in the text`);
          if (atEnd) offset += words.length - 1;
          const nodes = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
          while (nodes.nextNode().length <= offset) offset -= nodes.currentNode.length;
          nodes.currentNode.parentElement.scrollIntoView({ block: "nearest" });
          const range = document.createRange();
          range.setStart(nodes.currentNode, offset);
          range.setEnd(nodes.currentNode, offset + 1);
          const box = range.getBoundingClientRect();
          return [atEnd ? box.right - 1 : box.left + 1, box.top + box.height / 2];
        }""",
        [words, nth, at_end],
    )


def click_word(page, word, nth=0):
    page.mouse.click(*point(page, word, nth))


def drag(page, words, nth=0, start=None):
    page.mouse.move(*(start or point(page, words, nth)))
    page.mouse.down()
    page.mouse.move(*point(page, words, nth, at_end=True), steps=3)
    page.mouse.up()


def swipe(page, words):
    (x, y), (end, _) = point(page, words), point(page, words, at_end=True)
    device = page.context.new_cdp_session(page)
    for kind, places in [("Start", [x]), ("Move", [x + 20]), ("Move", [end]), ("End", [])]:
        points = [{"x": place, "y": y} for place in places]
        device.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})


def has_phrases(page, *phrases):
    expect(page.locator("#phrases .show span")).to_have_text(list(phrases))


def has_saved(page, *phrases):
    has_phrases(page, *phrases)
    expect(page.locator("#saved")).to_have_text("Saved")


def submit(page, button="Submit"):
    before = page.url
    click(page, button)
    page.wait_for_url(lambda url: url != before)
