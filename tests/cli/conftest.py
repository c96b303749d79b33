from types import SimpleNamespace

import pytest

from plainweb.cli import main


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """`cli(*arguments)` runs the command in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run
