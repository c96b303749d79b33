"""The gateway's own CA, and the CAs that it trusts for origins."""

import os
import re
import ssl
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO

import certifi
from mitmproxy.certs import CertStore

from plainweb.settings import SettingsError

KEY_FILE = "mitmproxy-ca.pem"  # mitmproxy finds the key by this name.
CERTIFICATE_FILE = "ca.pem"
_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----[^-]++-----END CERTIFICATE-----")


def ensure_ca(folder: Path) -> Path:
    """Make the CA unless it is there, and return the file that holds its certificate alone."""
    key_file, certificate_file = folder / KEY_FILE, folder / CERTIFICATE_FILE
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not key_file.exists():
            with tempfile.TemporaryDirectory(dir=folder) as scratch, suppress(FileExistsError):
                CertStore.create_store(Path(scratch), "mitmproxy", 2048, organization="plainweb", cn="plainweb CA")
                # A link never overwrites: of two gateways that start at once, both end up with the same key.
                os.link(Path(scratch, KEY_FILE), key_file)
        certificate = CertStore.from_store(folder, "mitmproxy", 2048).default_ca.to_pem()
        if not certificate_file.exists() or certificate_file.read_bytes() != certificate:
            certificate_file.write_bytes(certificate)
    except OSError as error:
        raise SettingsError(f"certs: cannot keep the CA in {folder}: {error.strerror}") from None
    except (ValueError, TypeError):
        raise SettingsError(f"certs: {key_file} is not a CA with its key. Delete it to have a new one made.") from None
    return certificate_file


def certificates_in(path: Path) -> list[bytes]:
    """The sound certificates of a PEM file or of a folder of them, and never a key. Empty if it cannot be read."""
    found: list[bytes] = []
    with suppress(OSError):
        # In a folder, OpenSSL trusts only the files that are named by their hash.
        for file in sorted(path.glob(f"{'[0-9a-f]' * 8}.[0-9]*")) if path.is_dir() else [path]:
            with suppress(OSError):
                found += filter(None, map(_normalised, _CERTIFICATE.findall(file.read_bytes())))
    return found


def bundle_of(paths: Iterable[Path]) -> bytes:
    """The public roots and the certificates at `paths`, once each."""
    certificates = {each for path in (Path(certifi.where()), *paths) for each in certificates_in(path)}
    return b"".join(sorted(certificates))


def check_upstream_ca(upstream_ca: Path) -> None:
    if not certificates_in(upstream_ca):
        raise SettingsError(f"upstream_ca: cannot read a PEM certificate from {upstream_ca}")


def upstream_bundle(upstream_ca: Path) -> IO[bytes]:
    """A temporary file of the public roots and `upstream_ca`: given the latter alone, mitmproxy trusts nothing else."""
    check_upstream_ca(upstream_ca)
    bundle = tempfile.NamedTemporaryFile(prefix="plainweb-", suffix=".pem", buffering=0)  # noqa: SIM115
    bundle.write(bundle_of([upstream_ca]))
    return bundle


@cache
def _normalised(pem: bytes) -> bytes | None:
    """One damaged certificate would make OpenSSL refuse the whole bundle."""
    try:
        der = ssl.PEM_cert_to_DER_cert(pem.decode())
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=der)
    except (ValueError, ssl.SSLError):
        return None
    return ssl.DER_cert_to_PEM_cert(der).encode()
