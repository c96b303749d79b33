import os
import re
import subprocess
import sys
from pathlib import Path

import pytest


def test_check_defaults_to_all_loaded_rules(cli, plainweb_home):
    (plainweb_home / "rules").mkdir()
    (plainweb_home / "rules/wikipedia.yaml").write_text("extends: wikipedia")
    assert cli("rules", "check").status == 0
    (plainweb_home / "rules/site.yaml").write_text("match: {hosts: [a.org]}\ncontnet: main")
    result = cli("rules", "check")
    assert result.status == 1
    assert "site.yaml:2: unknown key 'contnet': did you mean 'content'?" in result.out


def test_check_reports_only_the_named_files(cli, plainweb_home):
    (plainweb_home / "rules").mkdir()
    (plainweb_home / "rules/base.yaml").write_text("match: {hosts: [a.org]}")
    (plainweb_home / "rules/broken.yaml").write_text("[")
    Path("draft.yaml").write_text("extends: base")
    result = cli("rules", "check", "draft.yaml")
    assert (result.status, result.out) == (0, "Checked 1 rule file: no problems\n")


def test_checking_nothing_is_an_error(cli):
    assert "does not exist" in cli("rules", "check", "missing").err
    assert "holds no .yaml" in cli("rules", "check", ".").err


def article(topic, name="story"):
    text = f"<p>All that there is to say of {topic} is told here at some length, and with great care.</p>"
    pitch = "<div class=pitch>Join the thousands who read our letter every single week.</div>"
    menu = "<nav><a href=/>The harbour gift shop</a></nav>"
    text += text.replace("All", "More")
    return f"<title>{topic}</title>{menu}<div class={name}><h1>{topic}</h1>{text}{pitch}</div>"


def test_a_new_rule_is_listed_explained_and_tested_until_the_site_changes(cli, plain_origin, plainweb_home):
    urls = [plain_origin.serve(article(topic), path=f"/{topic}") for topic in ("Tides", "Winds")]
    assert cli("rules", "new", *urls).status == 0
    assert "markdown" not in plain_origin.last.headers["Accept"]
    path = plainweb_home / "rules/localhost.yaml"
    assert re.search(rf"localhost +{re.escape(str(path))} +localhost\n", cli("rules", "list").out)
    explained = cli("rules", "explain", plain_origin.serve(article("Reefs"))).out
    for expected in f"localhost ({path})", "1  content  .story", "Removed: remove in the rule", "markdownify: ":
        assert expected in explained
    assert cli("rules", "test", "--live", path).out == "Ran 2 tests: 2 passed, 0 failed\n"

    plain_origin.serve(article("Tides", "tale"), path="/Tides")
    plain_origin.serve(status=404, path="/Winds")
    asked = len(plain_origin.requests)
    assert cli("rules", "test").status == 0
    assert len(plain_origin.requests) == asked
    result = cli("rules", "test", "--live", path)
    assert (result.status, "may be out of date" in result.out, "answered 404" in result.out) == (1, True, True)


def test_new_takes_saved_pages_and_overwrites_nothing(cli):
    Path("page.html").write_bytes(("<meta charset=gbk>" + article("潮汐")).encode("gbk"))
    assert "add --url" in cli("rules", "new", "page.html").err
    command = "rules", "new", "page.html", "--url", "https://www.a.org/x", "--out", "mine"
    assert cli(*command).status == cli("rules", "test", "mine").status == 0
    assert "title: 潮汐" in Path("mine/a-org.yaml").read_text()
    Path("mine/a-org.yaml").write_text(edited := "match: {hosts: a.org}")
    assert "exists already" in cli(*command).err
    assert Path("mine/a-org.yaml").read_text() == edited
    assert "not a rule name" in cli(*command, "--name", "../up").err


@pytest.mark.parametrize(
    ("test", "report"),
    [
        ("url: 'https://a.org', html: High, contains: Low", "'Low' is missing"),
        ("url: 'https://a.org', html: High, excludes: High", "'High' is still there"),
        ("url: 'https://a.org', html: High, markdown: Low", "    -Low\n    +High"),
        ("url: 'https://a.org', html: High, metadata: {title: Low}", "title is None, not 'Low'"),
        ("url: 'https://b.org', html: High, contains: High", "does not apply"),
        ("url: 'https://a.org', fixture: gone.html, contains: High", "cannot be read"),
    ],
)
def test_a_failure_is_reported_on_its_tests_line(cli, test, report):
    Path("site.yaml").write_text(f"match: {{hosts: a.org}}\ntests:\n  - {{{test}}}")
    result = cli("rules", "test", "site.yaml")
    assert (result.status, result.out[:13]) == (1, "site.yaml:3: ")
    assert report in result.out


def test_live_checks_only_match_and_expect_on_another_page(cli, plain_origin):
    test = f"{{url: '{plain_origin.url}', html: Made up, contains: Made up, live: %s}}"
    tests = ", ".join(test % live for live in (f"'{plain_origin.serve()}'", "false"))
    Path("site.yaml").write_text(f"match: {{hosts: localhost}}\nexpect: {{selectors: main}}\ntests: [{tests}]")
    assert cli("rules", "test", "--live", "site.yaml").out == "Ran 1 test: 1 passed, 0 failed, 1 skipped\n"


def test_a_page_cannot_steer_the_terminal(cli):
    Path("page.html").write_text("<p>High \x1b[2J water \x9b")
    assert all(map(str.isprintable, cli("rules", "explain", "page.html", "--all").out.split("\n")))


def test_the_tutorial_works_as_written(tmp_path):
    tutorial = (Path(__file__).parents[2] / "docs/rule-tutorial.md").read_text()
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", tutorial, re.MULTILINE | re.DOTALL)
    script = "".join(text for kind, text in blocks if kind == "sh")
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    output = subprocess.check_output(["sh", "-ec", script], cwd=tmp_path, env=env, text=True)
    for shown in (part for kind, text in blocks if kind != "sh" for part in text.strip().split("\n\n")):
        assert shown in output


def test_new_leaves_no_fixture_behind_when_the_rule_cannot_be_written(cli, monkeypatch):
    def link(path, target):
        if path.suffix == ".yaml":
            path.write_text("# Another program came first.")
        os.link(target, path)

    monkeypatch.setattr(Path, "hardlink_to", link)
    for name in "ab":
        Path(f"{name}.html").write_text(article(name))
    result = cli("rules", "new", "a.html", "b.html", "--url", "https://a.org/x", "--out", "mine")
    assert "exists already" in result.err
    assert [path.read_text() for path in Path("mine").rglob("*.*")] == ["# Another program came first."]
