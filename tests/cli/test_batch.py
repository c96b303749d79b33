from pathlib import Path

from plainweb.cli.batch import output_paths


def test_a_failed_source_is_reported_and_the_rest_finish(cli, plain_origin):
    for folder in "one", "two":
        Path(folder).mkdir()
        Path(folder, "index.html").write_text(f"<p>Page <a href='/x'>{folder}</a>")
    good, gone = plain_origin.serve(path="/tides.html"), plain_origin.serve(status=404)
    sources = "one/index.html", "[red]missing", "two/index.html", gone, good
    result = cli("convert", *sources, "--out", "out/new", "--links", "none", "--full")
    assert result.status == 1
    assert "[red]missing: There is no such file" in result.err
    assert f"{gone}: The origin answered 404" in result.err
    assert "Converted 3 of 5" in result.err
    written = {path.name: path.read_text() for path in Path("out/new").iterdir()}
    assert written.keys() == {"index.md", "index-2.md", f"localhost-{plain_origin.server_port}-tides.md"}
    assert (written["index.md"], written["index-2.md"]) == ("Page one\n", "Page two\n")


def test_names_never_collide_or_leave_the_folder(tmp_path):
    names = ["a.html", "x/A.html", "a-2.html", "-", "..", "nul.html", "潮" * 200, "bad\udcff\n.html"]
    names += ["https://a.org/../../%2e%2e/x", "https://ann:secret@a.org/p?key=secret", "https://a.org/p?key=2"]
    paths = list(output_paths(names, tmp_path).values())
    assert len({path.name.lower() for path in paths}) == len(names)
    for path in paths:
        path.touch()
        assert path.parent == tmp_path
        assert path.name.isprintable()
        assert "secret" not in path.name


def test_a_source_is_never_overwritten(tmp_path):
    source = str(tmp_path / "notes.md")
    assert output_paths([source], tmp_path) == {source: tmp_path / "notes-2.md"}
