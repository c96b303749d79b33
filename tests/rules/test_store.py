import pickle

import pytest

from plainweb.rules import RuleError, RuleStore, builtin_rules

RULE = "match: {hosts: [example.org]}\ncontent: [main]\n"


def test_edits_apply_on_reload(load, tmp_path):
    store = load(site=RULE)
    first = store.current.version
    assert not store.reload()
    assert store.current.version == first
    (tmp_path / "site.yaml").write_text(RULE.replace("main", "article"))
    assert store.reload()
    assert store.current.user[0].content == ["article"]
    assert store.current.version != first
    (tmp_path / "site.yaml").unlink()
    assert store.reload()
    assert store.current.version == builtin_rules().version


@pytest.mark.parametrize("broken", ["content: [", "", RULE + "extends: missing"])
def test_a_broken_file_keeps_its_last_good_version(load, tmp_path, broken):
    store = load(site=RULE)
    (tmp_path / "site.yaml").write_text(broken)
    for _ in range(2):
        assert not store.reload()
        assert len(store.problems) == 1
        assert store.current.user[0].content == ["main"]
    (tmp_path / "site.yaml").write_text(RULE)
    store.reload()
    assert store.problems == []


def test_a_missing_folder_is_empty(tmp_path):
    store = RuleStore([tmp_path / "missing"])
    assert (store.problems, store.current.user) == ([], ())


def test_a_name_is_used_once(load):
    store = load(a=RULE + "name: same", b=RULE + "name: same")
    assert "b.yaml:3: " in str(store.problems[0])
    assert len(store.current.user) == 1


def test_extends_adds_to_the_parent(load):
    base = RULE + "enabled: false\nclean: false\nremove: [.a]\nrename: {.t: h1, .u: h2}"
    [rule] = load(base=base, site="extends: base\ncontent: [.own]\nremove: [.b]\nrename: {.u: h3}").current.user
    assert (rule.name, rule.match, rule.clean) == ("site", {"hosts": ["example.org"]}, False)
    assert (rule.content, rule.remove, rule.rename) == ([".own", "main"], [".a", ".b"], {".t": "h1", ".u": "h3"})


def test_a_circle_of_extends_is_reported(load):
    store = load(a=RULE + "extends: b", b=RULE + "extends: a")
    assert ["circle" in problem.message for problem in store.problems] == [True, True]


def test_a_builtin_rule_can_be_extended_or_switched_off(load):
    rules = load(wikipedia="extends: wikipedia\nremove: [.infobox]", mdn="enabled: false").current
    assert {".infobox", ".navbox"} <= {*rules.user[0].remove}
    assert rules.user_hosts == ("*.wikipedia.org",)
    assert "developer.mozilla.org" in {*builtin_rules().hosts} - {*rules.hosts}


def test_rules_can_be_sent_to_a_worker(load):
    rules = load(site=RULE + "replace: {pattern: a}").current
    assert pickle.loads(pickle.dumps(rules)).version == rules.version


def test_a_draft_stands_in_for_its_file_and_changes_nothing(load, tmp_path):
    store = load(site=RULE, base="enabled: false\nremove: .ad")
    draft = store.with_draft(tmp_path / "site.yaml", RULE.replace("main", "article") + "extends: base")
    assert [(rule.content, rule.remove) for rule in draft.rules.user] == [(["article"], [".ad"])]
    assert store.current.user[0].content == ["main"]


@pytest.mark.parametrize("mistake", ["name: site", "extends: missing", "keep: 'p['"])
def test_a_drafts_mistakes_have_their_line(load, tmp_path, mistake):
    with pytest.raises(RuleError) as error:
        load(site=RULE).with_draft(tmp_path / "new.yaml", RULE + mistake)
    assert [problem.line for problem in error.value.problems] == [3]


def test_tests_do_not_change_the_version(load):
    tests = "tests: [{url: 'https://example.org/', html: Tides, contains: Tides}]"
    assert load(site=RULE).current.version == load(site=RULE + tests).current.version
