from plainweb.service.conversion import Converted
from plainweb.service.negotiation import Ask
from plainweb.service.recent import Recent, RuleHealth
from plainweb.service.source import Source


def see(recent, name, size=10, rule=None, notices=(), **source):
    source = Source(b"x" * size, f"https://example.org/{name}", **{"private": False} | source)
    recent.observe(source, Ask(), Converted(b"", b"", b"", "", 5, False, 50, False, name, rule, list(notices)))
    return source


def titles(recent):
    return [page.title for page in recent.pages()]


def test_pages_come_newest_first_once_each_and_never_private():
    recent = Recent()
    see(recent, "a")
    see(recent, "b")
    see(recent, "account", private=True)
    newest = see(recent, "a", 20)
    assert titles(recent) == ["a", "b"]
    assert (recent.source(recent.pages()[0].id), recent.source("unknown")) == (newest, None)


def test_it_is_bounded_in_pages_and_in_bytes():
    recent = Recent(max_bytes=3000, max_pages=3)
    for name in "abcd":
        see(recent, name)
    assert titles(recent) == ["d", "c", "b"]
    see(recent, "large", 1900)
    see(recent, "too-large", 3001)
    assert titles(recent) == ["large", "d"]


def test_an_error_page_says_nothing_of_a_rules_health():
    recent = Recent()
    see(recent, "a", rule="sound")
    see(recent, "b", rule="sound", notices=["stale-rule"], status=404)
    see(recent, "c", rule="worn", notices=["stale-rule"], private=True)
    assert recent.health() == [RuleHealth("worn", 1, 1), RuleHealth("sound", 1, 0)]
