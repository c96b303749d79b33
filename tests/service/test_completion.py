"""A rule's `follow`."""

import random
import subprocess

import pytest

from plainweb.markdown.document import Document
from plainweb.service.completion import MAX_PARTS
from plainweb.service.drafts import join
from tests.support.apps import PROSE, notice
from tests.support.gateway import BIN, MARKDOWN, Gateway, clean_environment

RULE = "match: {hosts: [localhost]}\ncontent: main\nfollow: a.next"


@pytest.fixture(scope="module")
def following(tmp_path_factory, origin_ca_file):
    home = tmp_path_factory.mktemp("following")
    (home / "rules").mkdir()
    (home / "rules/a.yaml").write_text(RULE)
    flags = "--upstream-ca", origin_ca_file, "--allow-private", "127.0.0.1", "--origin-interval", 0
    with Gateway(home, *flags, "--max-bytes", "200KB") as running:
        yield running


def part(number, link=None, filler=""):
    return f"""<title>Pilots</title><main><h1>Pilots</h1><h2>Leg {number}</h2>
    <p>{PROSE}<sup><a href="#n">1</a></sup></p>
    <ol><li id="n">The note on leg {number}.</li></ol></main><!--{filler}-->""" + (
        f'<a class="next" href="{link}">Next</a>' if link else ""
    )


def article(origin, count, last_link=None, filler=""):
    links = [*(f"/leg-{number}" for number in range(2, count + 1)), last_link]
    urls = [origin.serve(part(n, link, filler), path=f"/leg-{n}") for n, link in enumerate(links, 1)]
    return urls[0]


def test_parts_are_one_document_through_each_door_and_a_loop_ends(following, origin, origin_ca_file):
    url = article(origin, 3, "/leg-2")
    with following.client() as client:
        text = client.get(url, headers=MARKDOWN).text
    command = [BIN / "plainweb", "convert", url, "--upstream-ca", origin_ca_file]
    converted = subprocess.check_output(command, env=clean_environment(PLAINWEB_HOME=following.home), text=True)
    assert text == following.request(f"/{url}").text == converted
    assert [line for line in text.splitlines() if line.startswith(("#", "["))] == [
        *("# Pilots", "## Leg 1", "[^1]: The note on leg 1."),
        *("## Leg 2", "[^2-1]: The note on leg 2.", "## Leg 3", "[^3-1]: The note on leg 3."),
    ]
    assert (text.count("[^3-1]"), notice(text)) == (2, "")
    section = following.request("/rewrite", "POST", json={"url": url, "section": "Leg 3"}).json()
    assert ("leg 3" in section["markdown"], "leg 1" in section["markdown"]) == (True, False)
    assert len(section["metadata"]["parts"]) == 3


def test_a_later_part_that_changes_is_read_anew(following, origin):
    url = article(origin, 2)
    following.request(f"/{url}")
    origin.serve(part(9), path="/leg-2")
    assert "Leg 9" in following.request(f"/{url}").text


@pytest.mark.parametrize(
    ("count", "link", "filler", "kept", "reason"),
    [
        (2, "/gone", "", 2, "answered 404"),
        (1, "https://127.0.0.1:{port}/leg-1", "", 1, "another site"),
        (1, "/away", "", 1, "redirects to another site"),
        (MAX_PARTS + 1, None, "", MAX_PARTS, "At most"),
        (3, None, "x" * 80_000, 2, "max_bytes"),
    ],
    ids=["gone", "other site", "redirect", "too many", "too large"],
)
def test_a_missing_part_is_named(following, origin, count, link, filler, kept, reason):
    origin.serve("", 302, {"Location": f"https://127.0.0.1:{origin.server_port}/leg-1"}, path="/away")
    text = following.request("/" + article(origin, count, link and link.format(port=origin.server_port), filler)).text
    assert text.count("## Leg") == kept
    assert f"part {kept + 1} is missing" in notice(text)
    assert reason in notice(text)


def test_nothing_is_fetched_for_credentials_a_post_or_supplied_html(following, origin):
    url = article(origin, 2)
    with following.client(headers=MARKDOWN) as client:
        texts = [client.get(url, headers={"X-Api-Key": "ann"}).text, client.post(url).text]
    supplied = following.request("/rewrite", "POST", json={"url": url, "html": part(1, "/leg-2")})
    assert all(notice(text).endswith(f"{origin.url}/leg-2") for text in [*texts, supplied.json()["markdown"]])
    assert origin.hits(f"{origin.url}/leg-2") == 0


def test_the_proxy_reaches_a_private_page_but_not_its_next_part(start_gateway, origin, following):
    with start_gateway("--rules", following.home / "rules").client() as client:
        text = client.get(article(origin, 2), headers=MARKDOWN).text
    assert ("allow_private" in notice(text), len(origin.requests)) == (True, 1)


def test_only_real_footnotes_are_relabelled():
    literal = [
        "`a[^1]`",
        "``a`[^1]``",
        "```\n[^1]: a\n```",
        "~~~\n[^1]\n~~~",
        r"\[^1]",
        "$$\na[^1]\n$$",
        "b[^x]",
        r"\`",
    ]
    chance = random.Random(1)
    for _ in range(200):
        blocks = [*chance.choices([*literal, "Said[^@]."], k=8), "[^@]: A note."]
        body = "\n\n".join(blocks) + "\n"
        joined = join([Document(body="One\n"), Document(body=body.replace("@", "1"))], ())
        assert joined.body == "One\n\n" + body.replace("@", "2-1")
