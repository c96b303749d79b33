from plainweb.pipeline import open_page
from plainweb.rules import RuleStore
from plainweb.service.authoring.starting import start_for


def drafted(folder, url, html="<p>Tides"):
    store, page = RuleStore([folder]), open_page(html, url)
    start = start_for(page, store)
    assert start.file is None
    draft = store.with_draft(folder / "new.yaml", start.text)
    assert draft.rules.match(page) == draft.rule
    return draft.rule


def test_a_new_rule_takes_a_name_that_is_free(tmp_path):
    (tmp_path / "a-org.yaml").write_text("match: {hosts: a.org, paths: /elsewhere}")
    assert drafted(tmp_path, "https://a.org/").name == "a-org-2"


def test_a_built_in_rule_is_extended(tmp_path):
    rule = drafted(tmp_path, "https://en.wikipedia.org/wiki/Tide", "<meta name=generator content=MediaWiki><p>Tides")
    assert (rule.name, rule.extends, bool(rule.remove)) == ("wikipedia", "wikipedia", True)


def test_a_platforms_rule_is_extended_for_the_one_site(tmp_path):
    html = '<script src="_static/documentation_options.js"></script><div class=body role=main><p>Tides</div>'
    rule = drafted(tmp_path, "https://docs.a.org/", html)
    assert (rule.extends, rule.match["hosts"], bool(rule.match["selector"])) == ("sphinx", ["docs.a.org"], True)


def test_the_users_own_rule_is_opened_as_it_is(tmp_path):
    (path := tmp_path / "mine.yml").write_text(text := "# Mine\nmatch: {hosts: a.org}\n")
    start = start_for(open_page("<p>Tides", "https://a.org/"), RuleStore([tmp_path]))
    assert (start.text, start.file.path) == (text, path)
