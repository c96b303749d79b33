import random
from pathlib import Path

import pytest

from plainweb.errors import OptionError
from plainweb.rules import RuleStore
from plainweb.service.authoring.editing import pick

MATCH = "match: {hosts: a.org}  # Why\n"
LAYOUTS = [
    MATCH.strip(),
    f"# Top\n{MATCH}\n# About the tests\ntests: []\n",
    f"{MATCH}content: main  # One\nremove: .a, .b  # Two\nkeep: '#c'\n",
    f"{MATCH}remove:  # List\n  # First\n  - .ad  # Advert\n\n  - '#id'\n# After\nkeep:\n- .note  # Note\n",
    f"{MATCH}remove: [\n  .ad,  # Advert\n  '#id'  # Id\n]\ncontent: []  # None\n",
    f"{MATCH}remove: >-\n  .ad,\n  .b\nclean: false  # Off\n",
    "# Top\n{match: {hosts: a.org}, keep: [.note,],}  # End\n",
    f"---\n  {MATCH}  content:\n      - main  # é 潮\n...\n",
]
SELECTORS = [".ad", "#id", ".note", "main", '[aria-label="It\'s: here"]', "div > p:not(.a, .b)", ".潮"]


def rule_of(text):
    return RuleStore().with_draft(Path("site.yaml"), text).rule


@pytest.mark.parametrize(
    ("before", "action", "after"),
    [
        ("# Of clean\nclean: false\n", "remove", 'remove:\n  - ".x"\n# Of clean\nclean: false\n'),
        ("remove: [.a]  # Ads\n", "remove", 'remove: [.a, ".x"]  # Ads\n'),
        ("remove:\n- .a  # Ads\nclean: false\n", "remove", 'remove:\n- .a  # Ads\n- ".x"\nclean: false\n'),
        ("content:\n  # Old\n  - main\n", "content", 'content:\n  - ".x"\n  # Old\n  - main\n'),
        ("content: main\n", "content", 'content: [".x", "main"]\n'),
        ("remove: [.a, .x]\n", "keep", 'remove: [.a]\nkeep:\n  - ".x"\n'),
        ("keep: [.x]\n", "keep", "keep: [.x]\n"),
    ],
)
def test_a_pick_is_written_in_the_layout_at_hand(before, action, after):
    assert pick(MATCH + before, action, ".x") == MATCH + after


def test_a_second_thought_takes_the_place_of_the_first():
    text = pick(pick(MATCH, "content", "main"), "content", "article", replaces="main")
    assert text == MATCH + 'content:\n  - "article"\n'


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_run_of_picks_takes_effect_and_loses_no_comment(layout):
    chance, text = random.Random(layout), layout
    comments = [line[line.index("# ") :] for line in layout.splitlines() if "# " in line]
    for _ in range(40):
        action, selector = chance.choice(["content", "remove", "keep"]), chance.choice(SELECTORS)
        rule = rule_of(text := pick(text, action, selector))
        assert selector in (rule.content[:1] if action == "content" else getattr(rule, action))
        assert (selector in rule.remove) == (action == "remove")
        assert all(comment in text for comment in comments)


def test_a_list_that_another_key_shares_is_not_changed_behind_its_back():
    with pytest.raises(OptionError, match=r"Type \.x under remove"):
        pick(f"{MATCH}remove: &same [.a]\nunwrap: *same\n", "remove", ".x")
