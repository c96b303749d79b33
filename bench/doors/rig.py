"""What the parts share: pages, certificates, and the processes under test."""

import compileall
import itertools
import ssl
from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path

import trustme

import plainweb
from bench.corpus import read_pages
from bench.doors import wire
from bench.doors.pages import LAST_WORDS
from bench.doors.report import require
from bench.vocabulary import unpack_vocabulary
from tests.support.gateway import BIN, Gateway

WORKERS = 2
# A corpus page that is an empty shell would else be opened in a browser, and fetch its scripts.
MARKDOWN = "Accept: text/markdown\r\nX-AI-Render: 0\r\n"
_SAMPLE_STEP = 16
_numbers = itertools.count()


def unseen() -> str:
    """A query that no cache has met. All have one length."""
    return f"?n={next(_numbers):08}"


def require_conversion(reply: wire.Reply) -> None:
    """Of a generated page, and made just now."""
    require(b"\r\nx-markdown-tokens:" in reply.head and LAST_WORDS.encode() in reply.body, "the whole page", reply)
    require(b"conversion-reused" not in reply.head, "a new conversion", reply.head)


class Rig:
    def __init__(self, folder: Path, corpus: Path) -> None:
        self.folder = folder
        self._corpus = corpus
        self._ca = trustme.CA()
        self.origin_ca = folder / "origin-ca.pem"
        self._ca.cert_pem.write_to_path(str(self.origin_ca))
        unpack_vocabulary(folder)
        # The variables of every plainweb process.
        self.settings = {
            "PLAINWEB_HOME": folder / "home",
            "PLAINWEB_VOCABULARY": folder,
            "PLAINWEB_UPSTREAM_CA": self.origin_ca,
            "PLAINWEB_WORKERS": WORKERS,
            "PLAINWEB_CONVERT_TIMEOUT": 60,
        }
        # pip compiles what it installs, the peers too, but not a checkout.
        compileall.compile_dir(Path(plainweb.__file__).parent, quiet=1)

    @cached_property
    def sample(self) -> list[bytes]:
        """Pages from all through the corpus."""
        chosen = itertools.islice(read_pages(self._corpus), 0, None, _SAMPLE_STEP)
        return [page["html"].encode(errors="replace") for page in chosen]

    def scratch(self) -> Path:
        (folder := self.folder / f"scratch-{next(_numbers)}").mkdir()
        return folder

    def origin(self, pages: Mapping[str, bytes]) -> AbstractContextManager[int]:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self._ca.issue_cert("localhost", "127.0.0.1").configure_cert(context)
        return wire.origin(pages, context)

    def gateway(self, *flags: object) -> Gateway:
        """It converts `localhost`, and tunnels `127.0.0.1`."""
        home = self.scratch()
        return Gateway(home, "--hosts", "localhost", *flags, env=self.settings | {"PLAINWEB_HOME": home})

    def mitmdump(self, *flags: object) -> Gateway:
        """Stock, but that it prints nothing for a request."""
        home = self.scratch()
        options = [f"confdir={home}", f"ssl_verify_upstream_trusted_ca={self.origin_ca}", "flow_detail=0"]
        command = [BIN / "mitmdump", "--listen-host", "127.0.0.1", "-p", 0, *(f"--set={each}" for each in options)]
        return Gateway(home, *flags, command=command, env={"PYTHONUNBUFFERED": 1}, ca=home / "mitmproxy-ca-cert.pem")
