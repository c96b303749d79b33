"""Writing a rule and its fixture into the user's folders: whole or not at all, and never over another's edit."""

import os
import secrets
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from plainweb.service.failures import GatewayError


class OnDisk(NamedTuple):
    """A rule file, as it was when last read or written."""

    path: Path
    source: bytes

    @property
    def text(self) -> str:
        """As a browser's editor holds it."""
        try:
            return self.source.decode("utf-8-sig").replace("\r\n", "\n")
        except UnicodeDecodeError:
            raise GatewayError(f"{self.path} is not UTF-8. Save it as that, and open the page again.", 422) from None


class ConflictError(GatewayError):
    """The file is no longer what the edit began from."""


def read_file(path: Path) -> OnDisk | None:
    try:
        return OnDisk(path, path.read_bytes())
    except FileNotFoundError:
        return None
    except OSError as error:
        raise GatewayError(f"Cannot read {path}: {error.strerror}.", 500) from None


def save(folders: Sequence[Path], path: Path, text: str, fixture: tuple[Path, str], before: OnDisk | None) -> OnDisk:
    """`write_rule`, for paths that must stay within `folders`."""
    fixture_path, html = fixture
    for each in (path, fixture_path):
        if not any(each.resolve().is_relative_to(folder.resolve()) for folder in folders):
            raise GatewayError(f"{each} leads out of your rules folders, so nothing was saved.", 403)
    return write_rule(path, text, {fixture_path: html}, before)


def write_rule(path: Path, text: str, fixtures: Mapping[Path, str], before: OnDisk | None = None) -> OnDisk:
    """`before` is what `path` must still hold, or None if it must not exist. A fixture that is there is left alone."""
    source = (text.replace("\n", "\r\n") if before and b"\r\n" in before.source else text).encode(errors="replace")
    added, written = [], False
    try:
        try:
            for fixture, html in fixtures.items():
                if _write(fixture, html.encode(errors="replace"), None):
                    added.append(fixture)
            # The rule goes last: a running gateway takes it up at once.
            written = _write(path.resolve(), source, before)
        finally:
            for fixture in () if written else added:
                fixture.unlink()
    except OSError as error:
        raise GatewayError(f"Cannot write in {path.parent}: {error.strerror}.", 500) from None
    if written:
        return OnDisk(path, source)
    if before:
        raise ConflictError(f"{path} has changed since it was opened, so nothing was saved.", 409)
    raise GatewayError(f"{path} exists already, so nothing was saved. Give this rule another name.", 409)


def _write(path: Path, source: bytes, before: OnDisk | None) -> bool:
    """Whether the file was as `before` says, and so was written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with temporary.open("xb") as file:
            file.write(source)
            file.flush()
            os.fsync(file.fileno())
        if before is None:
            return _create(temporary, path)
        # Compared at the last moment, as editors take no lock.
        if read_file(before.path) != before:
            return False
        shutil.copymode(path, temporary)
        temporary.replace(path)
        return True
    finally:
        temporary.unlink(missing_ok=True)


def _create(temporary: Path, path: Path) -> bool:
    try:
        path.hardlink_to(temporary)  # Unlike a rename, this fails where the name is taken.
    except OSError:
        if os.path.lexists(path):
            return False
        temporary.replace(path)  # Some file systems have no hard links.
    return True
