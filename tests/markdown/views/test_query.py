import pytest

from plainweb import Document
from plainweb.markdown.views import view
from plainweb.options import parse_options

FILLER = "".join(f"## Port {n}\n\n{'The harbour is open to boats all year. ' * 12}\n\n" for n in range(30))
BODY = f"""# Guide

## Moorings

### Fees

Visitors pay twelve pounds a night at the [office](https://a.org/lighthouse).

{FILLER}## 潮汐

渔民出海之前都会先查看当天的潮汐表。

## 天气

如果遇到大风，实际水位可能比预报高出很多。

## Café

Call `getOpeningHours` before cooking.
"""
DOCUMENT = Document("https://a.org/guide", BODY)


def ask(query, document=DOCUMENT, **options):
    return view(document, parse_options({"q": query, **options}))


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("What is the mooring fee?", "twelve pounds"),
        ("刮大风时水位会怎样", "比预报高出"),
        ("cafe", "before cooking"),
        ("hours", "before cooking"),
        ("cooked", "before cooking"),
    ],
)
def test_only_the_matching_section_comes_back(query, answer):
    body = ask(query).body
    assert answer in body
    assert "harbour" not in body
    assert "渔民" not in body


def test_matches_come_in_page_order_under_their_headings():
    headings = [line for line in ask("cafe cooking visitors pay").body.splitlines() if line.startswith("#")]
    assert headings == ["# Guide", "## Moorings", "### Fees", "## Café"]


@pytest.mark.parametrize("budget", [100, 300, None])
def test_the_answer_keeps_the_budget(budget, real_tokens):
    answer = ask("harbour boats", max_tokens=budget)
    assert "harbour" in answer.body
    assert answer.next is None
    assert real_tokens(answer.markdown) <= (budget or 2000)


def test_a_page_without_headings_is_searched_by_passage():
    filler = "The harbour is open to boats all year. " * 300
    body = ask("dredging", Document(body=f"{filler}Dredging starts in May. {filler}")).body
    assert body.startswith("[…]")
    assert "Dredging starts in May." in body


def test_a_query_can_be_held_to_a_section():
    assert ask("visitors cooking", section="Café").body.endswith("before cooking.\n")


@pytest.mark.parametrize("query", ["lighthouse", "?!"])
def test_no_match_answers_with_the_outline(query):
    answer = ask(query)
    assert "Nothing matches" in answer.front_matter
    assert "(`fees`, " in answer.body
