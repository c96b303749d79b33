from pathlib import Path

import pytest

from plainweb import convert
from plainweb.rules import RuleSet, RuleStore
from plainweb.service.authoring.drafting import Sample, add_test, draft_rule, make_test

TEST = {"url": "https://a.org/", "html": "<p>a: b", "contains": ["a: b"]}
OTHER = "{url: 'https://a.org/x', html: x, contains: x}"


def page(topic):
    text = "".join(
        f"<p>Part {n} of all that there is to say of {topic}, told at some length and with care.</p>" for n in "123"
    )
    return Sample(
        f"""<title>{topic}</title><nav><a href=/>Home</a> <a href=/shop>Gift shop</a></nav>
        <div class="css-1x2y3z story"><h1>{topic}</h1>{text}<h2 class=label>Summary</h2>
        <div class=note><p class=note-title>Note</p><p>Mind the {topic} when you go down to the shore.</p></div>
        <pre class=example>import tides, harbours, moons</pre><p>And so ends the tale of {topic}, for today.</p>
        <div class=pitch>Join the thousands who read our letter every single week.</div>
        <p class=kGhXyZ>All opinions here are those of the harbour master alone.</p></div>
        <div class=legal>Copyright of the Harbour Press, which reserves all of its rights.</div>
        <script>token = "s3cret"</script><input type=hidden value=s3cret>""",
        f"https://www.a.org/{topic}",
    )


def test_what_repeats_goes_from_a_page_that_was_never_seen():
    text = draft_rule([page("Tides"), page("Winds")], "site")
    draft = RuleStore().with_draft(Path("site.yaml"), text)
    assert (draft.rule.content, draft.rule.match) == ([".story"], {"hosts": ["www.a.org"]})
    assert "kGhXyZ" not in text
    assert ".note-title" not in text
    body = convert(*page("Reefs"), rules=draft.rules).body
    assert all(each in body for each in ("# Reefs", "Summary", "Mind the Reefs", "import tides", "tale of Reefs"))
    assert not any(each in body for each in ("Gift shop", "thousands", "opinions", "Copyright"))


def test_the_same_page_twice_is_not_all_boilerplate():
    assert draft_rule([page("Tides")] * 2, "site") == draft_rule([page("Tides")], "site")


def test_a_fixture_has_no_scripts_or_tokens_and_reads_the_same():
    test, fixture = make_test(sample := page("Tides"), RuleSet(), "tides.html")
    assert "s3cret" not in fixture
    assert convert(fixture, sample.url).markdown == (markdown := convert(*sample).markdown)
    assert len(test["contains"]) == 3
    assert all(each in markdown for each in test["contains"])


@pytest.mark.parametrize(
    "text",
    [
        "match: {hosts: a.org}  # Why",
        "# Why\n{match: {hosts: a.org}}",
        "match: {hosts: a.org}\ntests: []  # Why\n",
        f"match: {{hosts: a.org}}\ntests: [{OTHER}]  # Why\n",
        f"tests:\n- {OTHER}\n# Why\nmatch: {{hosts: a.org}}\n",
        f"---\r\nmatch: {{hosts: a.org}}\r\ntests:\r\n    - {OTHER}  # Why é\r\n...\r\n",
        f"  tests:\n    - {OTHER}\n  match: {{hosts: a.org}}  # Why",
    ],
)
def test_a_test_is_added_in_any_layout_and_comments_stay(text):
    added = add_test(text, TEST)
    tests = RuleStore().with_draft(Path("site.yaml"), added).file.rule.tests
    assert (TEST in tests, len(tests), "# Why" in added) == (True, 1 + (OTHER in text), True)


def test_a_short_question_is_not_lost_for_its_long_answers():
    question = (
        "<p>Why does the sea come in twice a day, when the moon which is said to pull it passes over us only once"
    )
    question += ", and no more?"
    answers = "".join(f"<p>Answer {n} is that the far side of the earth has its own bulge." for n in range(99))
    html = f"<div id=thread><h1>Why twice?</h1><div id=question>{question}</div><div id=answers>{answers}</div></div>"
    assert "'#thread'" in draft_rule([Sample(html, "https://a.org/")], "site")
