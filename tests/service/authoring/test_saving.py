import pytest

from plainweb.service.authoring.saving import ConflictError, read_file, save
from plainweb.service.failures import GatewayError


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "rules").mkdir()
    return tmp_path / "rules"


def save_in(folder, text, before=None):
    return save([folder], folder / "a.yaml", text, (folder / "fixtures/a.html", "<p>Tides"), before)


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_rule_and_fixture_are_all_that_is_written(folder):
    save_in(folder, "two", save_in(folder, "one"))
    assert files_in(folder) == {"a.yaml": "two", "fixtures/a.html": "<p>Tides"}


def test_a_new_rule_takes_no_files_place(folder):
    (folder / "a.yaml").write_text("theirs")
    with pytest.raises(GatewayError, match="exists already"):
        save_in(folder, "mine")
    assert files_in(folder) == {"a.yaml": "theirs"}


@pytest.mark.parametrize("meanwhile", [lambda path: path.write_text("new"), lambda path: path.unlink()])
def test_a_change_made_meanwhile_stands(folder, meanwhile):
    (path := folder / "a.yaml").write_text("old")
    before = read_file(path)
    meanwhile(path)
    left = files_in(folder)
    with pytest.raises(ConflictError):
        save_in(folder, "mine", before)
    assert files_in(folder) == left


def test_line_ends_and_permissions_stay(folder):
    (path := folder / "a.yaml").write_bytes(b"one\r\n")
    path.chmod(0o600)
    before = read_file(path)
    save_in(folder, before.text + "two\n", before)
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"one\r\ntwo\r\n", 0o600)


@pytest.mark.parametrize("link", ["a.yaml", "fixtures"])
def test_no_link_leads_a_save_out_of_the_folder(folder, tmp_path, link):
    (folder / link).symlink_to(tmp_path / "elsewhere")
    with pytest.raises(GatewayError, match="leads out"):
        save_in(folder, "mine")
    assert files_in(tmp_path) == {}
