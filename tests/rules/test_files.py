import pytest

from plainweb.rules import RuleStore

MATCH = "match: {hosts: [example.org]}\n"


@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [
        (MATCH + "remvoe: [.ad]", 2, "did you mean 'remove'"),
        (MATCH + "hosts: [a.org]", 2, "indent it under match"),
        ("match:\n  generator: x\n  host: a.org", 3, "did you mean 'hosts'"),
        (MATCH + "metadata:\n  autor: .by", 3, "did you mean 'author'"),
        (MATCH + "remove:\n  - .ad\n  - 'p['", 4, "not a CSS selector"),
        (MATCH + "keep: p:contains(x)", 2, ":lexbor-contains()"),
        (MATCH + "rename:\n  'p[': h2", 3, "not a CSS selector"),
        (MATCH + "rename:\n  .title: heading", 3, "'h1', 'h2'"),
        (MATCH + "replace:\n  - pattern: a\n  - pattern: '('", 4, "not a regex"),
        (MATCH + "replace: {pattern: a, with: '\\2'}", 2, "does not fit its pattern"),
        (MATCH + "replace:\n  - with: a", 3, "add the key 'pattern'"),
        (MATCH + "remove:\n  - .ad\n  - #banner", 4, "single quotes"),
        (MATCH + "content: #main", 2, "single quotes"),
        (MATCH + "remove: [.a]\nremove: [.b]", 3, "given twice"),
        (MATCH + "clean: sometimes", 2, "boolean"),
        (MATCH + "items:\n  - selector: .post\n    auther: .by", 4, "did you mean 'author'"),
        (MATCH + "items:\n  selector: .post\n  siblings: 0", 4, "from 1"),
        (MATCH + "code: .snippet", 2, "keys such as selector"),
        (MATCH + "code: {selector: pre, language: .lang}", 2, "language_from"),
        (MATCH + "options:\n  links: none\n  max-tokens: 5", 4, "from 100"),
        (MATCH + "options:\n  link: none", 3, "did you mean 'links'"),
        (MATCH + "options: {select: main}", 2, "own content"),
        (MATCH + "expect: {min_char: 5}", 2, "did you mean 'min_chars'"),
        (MATCH + "tests:\n  - {url: 'https://a.org', html: x}", 3, "asserts nothing"),
        (MATCH + "tests:\n  - {url: 'https://a.org', contains: x}", 3, "html or fixture"),
        (MATCH + "tests:\n  - {url: 'https://a.org', contains: x, fixture: ../x}", 3, "rule's folder"),
        (MATCH + "tests:\n  - {url: 'https://a.org', contains: x, fixture: /x}", 3, "rule's folder"),
        (MATCH + "tests:\n  - {url: a.org, contains: x, html: x}", 3, "not an address"),
        (MATCH + "version: 2", 2, "should be 1"),
        (MATCH + "name: ../up", 2, "not a rule name"),
        (MATCH + "extends: wikipeda", 2, "did you mean 'wikipedia'"),
        (MATCH + "content: !!python/object/apply:os.getcwd []", 2, "not YAML"),
        (MATCH + "5: five", 2, "unknown key '5'"),
        ("match:\n  hosts: [*.example.org]", 2, "single quotes"),
        ("match:\n  hosts: ['https://example.org/']", 2, "no scheme"),
        ("match:\n  paths: [docs]", 2, "start it with /"),
        ("match:\n  generator: ''", 2, "name the platform"),
        ("content: [main]", 1, "matches no page"),
        ("name: 2024-13-45", 1, "single quotes"),
        (MATCH + "clean: !!bool maybe", 2, "cannot be read"),
        (MATCH + "version: !!float ''", 2, "cannot be read"),
        (MATCH + "name: !!timestamp soon", 2, "cannot be read"),
        (MATCH + 'content: "\\U99999999"', 2, "escape cannot be read"),
        pytest.param(MATCH + "content: " + "[" * 20_000, 2, "too deeply", id="brackets"),
        (MATCH + "content:\xa0main\nremove: [.ad]", 2, "no-break space"),
        ("match:\n\xa0\xa0hosts: [a.org]", 2, "no-break space"),
        ("match: {hosts:\xa0a.org}", 1, "no-break space"),
        (MATCH + "remove: [.ad,\xa0.promo]", 2, "no-break space"),
        (MATCH + "content: “main”", 2, "curly quote"),
        (MATCH + "metadata: {title: ‘h1’}", 2, "curly quote"),
        (f"```yaml\n{MATCH}```", 1, "Markdown fence"),
        ("", 1, "a rule is a mapping"),
        ("\0", 1, "UTF-8"),
    ],
)
def test_a_mistake_is_reported_with_its_line_and_a_cure(load, text, line, advice):
    store = load(site=text)
    [problem] = store.problems
    assert f"site.yaml:{line}: " in str(problem)
    assert advice in problem.message
    assert not store.current.user


def test_a_text_may_hold_any_quote_or_space(load):
    store = load(site=MATCH + "remove: '[title=\"“a\xa0b”\"]'\nexpect:\n  contains: |\n    Note:\xa0“low”")
    [rule] = store.current.user
    assert (rule.remove, rule.expect["contains"]) == (['[title="“a\xa0b”"]'], ["Note:\xa0“low”"])


def test_a_merged_key_may_be_given_again(load):
    store = load(site=MATCH + "code:\n  - &base {selector: .a, language: c}\n  - {<<: *base, selector: .b}")
    assert store.current.user[0].code[1] == {"selector": ".b", "language": "c"}


def test_a_report_stays_on_one_line(load):
    [problem] = load(site=MATCH + 'rename: {"a\\n": "\\e[2J"}').problems
    assert str(problem).isprintable()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_are_read_as_people_save_them(tmp_path, encoding):
    text = "match:\r\n  hosts: [Docs.Example.ORG., bücher.example]\r\ncontent: .café\r\n"
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/My Site.YML").write_bytes(text.encode(encoding))
    (tmp_path / ".#lock.yaml").write_text("not a rule")
    store = RuleStore([tmp_path])
    [rule] = store.current.user
    assert (rule.name, rule.content, store.problems) == ("My-Site", [".café"], [])
    assert store.current.user_hosts == ("docs.example.org", "xn--bcher-kva.example")


def test_a_quoted_key_may_hold_a_no_break_space(tmp_path):
    (tmp_path / "shop.yaml").write_text(
        'version: 1\nmatch: {hosts: [shop.example]}\nitems: [{selector: li, fields: {"prix:\xa0": b}}]\n', "utf-8"
    )
    store = RuleStore([tmp_path])
    assert (store.problems, len(store.files)) == ([], 1)
