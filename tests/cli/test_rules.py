from pathlib import Path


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
