"""The gateway's own CA, and the CAs that it trusts for origins."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO

import certifi
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding
from mitmproxy.certs import CertStore

from plainweb.settings import SettingsError

KEY_FILE = "mitmproxy-ca.pem"  # mitmproxy finds the key by this name.
CERTIFICATE_FILE = "ca.pem"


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


def upstream_bundle(upstream_ca: Path) -> IO[bytes]:
    """A temporary file of the public roots and `upstream_ca`: given the latter alone, mitmproxy trusts nothing else."""
    try:
        private = x509.load_pem_x509_certificates(upstream_ca.read_bytes())
    except (OSError, ValueError):
        raise SettingsError(f"upstream_ca: cannot read a PEM certificate from {upstream_ca}") from None
    bundle = tempfile.NamedTemporaryFile(prefix="plainweb-", suffix=".pem", buffering=0)  # noqa: SIM115
    bundle.write(b"\n".join([certifi.contents().encode(), *(ca.public_bytes(Encoding.PEM) for ca in private)]))
    return bundle
