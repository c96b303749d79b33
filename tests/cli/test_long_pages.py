from pathlib import Path

import yaml

PAGE = "<title>Ports</title><main>" + "".join(
    f"<h2>Port {n}</h2><p>{f'Boats moor at pier {n}. ' * 12}" for n in range(9)
)


def front_matter(result):
    return yaml.safe_load(result.out.split("---\n")[1])


def test_the_outline_leads_to_a_section(cli):
    Path("a.html").write_text(PAGE)
    assert "- Port 3 (`port-3`, " in cli("convert", "a.html", "--outline").out
    assert cli("convert", "a.html", "--section", "port-3").out.count("## Port") == 1
    assert cli("convert", "a.html", "--outline", "--out", "o").status == 0
    assert "(`port-3`, " in Path("o/a.md").read_text()


def test_a_file_is_paged_by_number(cli):
    Path("a.html").write_text(PAGE)
    second = front_matter(cli("convert", "a.html", "--max-tokens", 300, "--page", 2))
    assert second["notice"] == "For more, ask for page 3."
    assert cli("convert", "a.html", "--max-tokens", 300, "--page", 99).status == 2


def test_next_can_be_given_back_to_the_command(cli, plain_origin):
    first = front_matter(cli("convert", plain_origin.serve(PAGE, path="/p") + "?x=%20", "--max-tokens", 400))
    second = front_matter(cli("convert", first["next"]))
    assert (second["page"][0], second.get("notice"), plain_origin.last.target) == ("2", None, "/p?x=%20")
    plain_origin.serve(PAGE.replace("Boats", "Ships"), path="/p")
    assert "changed" in front_matter(cli("convert", first["next"]))["notice"]


def test_a_rule_can_set_the_budget(cli, plainweb_home):
    Path("a.html").write_text(PAGE)
    (plainweb_home / "rules").mkdir()
    (plainweb_home / "rules/a.yaml").write_text("match: {hosts: [a.org]}\noptions: {max-tokens: 400}")
    assert front_matter(cli("convert", "a.html", "--url", "https://a.org/"))["page"].startswith("1 of")
