import pytest
from playwright.sync_api import expect

from tests.support.gateway import wait_for

expect.set_options(timeout=30_000)


@pytest.fixture
def bench(bench_gateway, rules_folder, tab):
    errors = []
    tab.on("pageerror", lambda error: errors.append(error))
    tab.goto(bench_gateway.secret_link)
    tab.goto(f"{bench_gateway.url}/workbench")
    yield tab
    assert not errors


def open_file(bench, html):
    bench.set_input_files("#file", {"name": "tides.html", "mimeType": "text/html", "buffer": html.encode()})
    expect(bench.locator("#markdown")).to_contain_text("# Spring tides")
    expect(bench.frame_locator("iframe").locator("h1")).to_have_attribute("data-plainweb-fate", "kept")
    return bench.frame_locator("iframe")


def test_a_rule_is_picked_and_saved(bench, plain_origin, rules_folder, story):
    bench.fill("#url", plain_origin.serve(story))
    bench.press("#url", "Enter")
    page, markdown = bench.frame_locator("iframe"), bench.locator("#markdown")
    expect(page.locator("#lead")).to_have_attribute("data-plainweb-fate", "kept")

    page.locator("em").click()
    for key in ("ArrowUp", "ArrowUp", "ArrowUp", "ArrowDown"):
        bench.keyboard.press(key)
    expect(bench.locator("#selector")).to_have_value(".story")
    bench.keyboard.press("c")
    expect(bench.locator("#status")).to_contain_text(".story is the content")
    expect(markdown).to_contain_text("we sell a fine one")

    page.locator(".pitch").click()
    bench.get_by_role("button", name="Remove R").click()
    expect(markdown).not_to_contain_text("we sell a fine one")
    page.locator(".pitch").hover(position={"x": 5, "y": 5})
    expect(bench.locator("#tip")).to_contain_text("Removed: remove in the rule localhost")

    page.locator(".legal").click()
    bench.keyboard.press("k")
    expect(markdown).to_contain_text("Copyright")
    bench.click("#undo")
    expect(markdown).not_to_contain_text("Copyright")

    bench.keyboard.press("Control+s")
    expect(bench.locator("#status")).to_contain_text("Its test passes")
    assert 'content:\n  - ".story"\nremove:\n  - ".pitch"\ntests:' in (rules_folder / "localhost.yaml").read_text()


def test_a_mistake_is_shown_on_its_line_and_the_last_result_stays(bench, story):
    open_file(bench, story.replace("every crossing", "&lt;img src=x&gt;"))
    bench.fill("textarea", "match: {hosts: news.example.org}\nremoev: h1\n")
    expect(bench.locator("#lines .wrong")).to_have_text("remoev: h1")
    expect(bench.locator("#problems")).to_contain_text("did you mean 'remove'")
    expect(bench.locator("#markdown")).to_contain_text("img src=x")
    assert not bench.locator("img").count()
    bench.fill("textarea", "match: {hosts: news.example.org}\nremove: h1\n")
    expect(bench.locator("#counts")).to_have_text("remove h1 ×1")
    expect(bench.locator("#problems")).to_be_empty()


def test_an_edit_made_meanwhile_is_offered_and_never_overwritten(bench, rules_folder, story):
    (path := rules_folder / "mine.yaml").write_text(mine := "# Mine\nmatch: {hosts: news.example.org}\n")
    open_file(bench, story)
    expect(bench.locator("textarea")).to_have_value(mine)
    path.write_text(theirs := mine + "remove: .pitch  # From the editor\n")
    bench.click("#save")
    bench.get_by_role("button", name="Load that version").click()
    expect(bench.locator("textarea")).to_have_value(theirs)
    assert path.read_text() == theirs
    bench.click("#save")
    expect(bench.locator("#status")).to_contain_text("Its test passes")
    assert path.read_text().startswith(theirs + "tests:")


def test_it_works_at_phone_width(bench):
    bench.set_viewport_size({"width": 360, "height": 700})
    bench.get_by_text("Try it on the demo page").click()
    expect(bench.frame_locator("iframe").locator("h1")).to_have_attribute("data-plainweb-fate", "kept")
    bench.frame_locator("iframe").get_by_text("Water and time").click()
    bench.click("#actions [value=remove]")
    assert bench.evaluate("document.documentElement.scrollWidth") == 360
    bench.click("#tabs [value=markdown]")
    expect(bench.locator("#markdown")).to_be_visible()
    expect(bench.locator("#markdown")).not_to_contain_text("Water and time")
    expect(bench.locator("#markdown")).to_contain_text("Oolong")


def test_images_that_never_come_do_not_hold_up_the_work(bench, plain_origin, story):
    images = [plain_origin.route(lambda handler: handler.stall()) for _ in range(8)]
    open_file(bench, story.replace("<nav>", "".join(f"<img src={url}>" for url in images) + "<nav>"))
    wait_for(lambda: len(plain_origin.requests) >= 6)  # All of a browser's connections to one host.
    bench.fill("textarea", "match: {hosts: news.example.org}\nremove: h1\n")
    # Well short of origin_timeout, which would free them too.
    expect(bench.locator("#counts")).to_have_text("remove h1 ×1", timeout=10_000)
