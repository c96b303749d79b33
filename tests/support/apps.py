"""Pages that need their JavaScript, and articles in several parts."""

import json

import yaml

from tests.support.origin import FRESH

PROSE = "The pilot boat leaves the inner harbour an hour before high water and waits at the outer buoy. " * 4
ARTICLE = f"<h1>Pilots</h1><p>{PROSE}</p>"
NO_SANDBOX = "--no-chromium-sandbox"


def shell(script, head=""):
    """`show(html)` fills the page."""
    return f"""<!doctype html><title>Harbour</title>{head}<div id="root"></div>
<script>const show = (html) => root.innerHTML = `<main>${{html}}</main>`; {script}</script>"""


def showing(html, head=""):
    return shell(f"show({json.dumps(html)})", head)


def app(origin, html=ARTICLE, headers=FRESH, data_headers=FRESH):
    """The URLs of a shell, and of the HTML that it fetches."""
    data = origin.serve(html, headers=data_headers)
    return origin.serve(shell(f"fetch('{data}').then((r) => r.text()).then(show)"), headers=headers), data


def front_matter(markdown):
    return yaml.safe_load(markdown.split("---\n")[1])


def notice(markdown):
    return front_matter(markdown).get("notice", "")
