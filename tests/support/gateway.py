"""The gateway as a user runs it: a process of its own, with its own home."""

import os
import re
import ssl
import subprocess
import sys
import time
from pathlib import Path

import httpx

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(sys.executable).parent
MARKDOWN = {"Accept": "text/markdown"}


def clean_environment(**variables):
    """This process's variables, less any that would configure plainweb or a proxy."""
    unwanted = re.compile(r"PLAINWEB_.*|(HTTPS?|ALL|NO)_PROXY", re.IGNORECASE)
    kept = {name: value for name, value in os.environ.items() if not unwanted.fullmatch(name)}
    return kept | {"PLAINWEB_DOWNLOAD_VOCABULARY": "0"} | {name: str(value) for name, value in variables.items()}


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return result


class Gateway:
    """`plainweb serve FLAGS` on a free port, or another `command` that prints where it listens."""

    def __init__(self, home, *flags, command=None, env=None, ca=None):
        self.home = Path(home)
        self.home.mkdir(parents=True, exist_ok=True)
        self.ca = ca or self.home / "certs" / "ca.pem"
        self._log = self.home / "gateway.log"
        command = command or [BIN / "plainweb", "serve", "--listen", "127.0.0.1:0"]
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [*map(str, command), *map(str, flags)],
                cwd=self.home,
                env=clean_environment(**{"PLAINWEB_HOME": self.home, "PLAINWEB_WORKERS": 1} | (env or {})),
                stdout=log,
                stderr=log,
            )
        try:
            self.port = int(self.wait_for_log(r"listening (?:on http://|at )127\.0\.0\.1:(\d+)")[1])
        except BaseException:
            self.stop()
            raise
        self.url = f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        return self._log.read_text(errors="replace")

    def wait_for_log(self, pattern):
        wait_for(lambda: re.search(pattern, self.log) or self.process.poll() is not None)
        match = re.search(pattern, self.log)
        assert match, self.log
        return match

    def client(self, trust=None, token=None, via=None, **arguments):
        """An httpx client that goes through the proxy, and trusts the gateway's CA or the file `trust`."""
        context = ssl.create_default_context(cafile=trust or self.ca)
        proxy = httpx.Proxy(via or self.url, auth=token and ("any", token))
        return httpx.Client(proxy=proxy, verify=context, trust_env=False, timeout=30, **arguments)

    def request(self, path, method="GET", **arguments):
        """A request to the gateway's own address."""
        return httpx.request(method, self.url + path, trust_env=False, verify=False, timeout=30, **arguments)

    @property
    def secret_link(self):
        """A browser that has opened it may use the workbench and see the recent pages."""
        return self.wait_for_log(r"http://\S+/unlock\?secret=\S+(?=\n)")[0]

    def unlocked(self, **arguments):
        """An httpx client for the gateway's own address that holds the secret's cookie."""
        cookies = httpx.get(self.secret_link, trust_env=False, verify=False).cookies
        return httpx.Client(base_url=self.url, cookies=cookies, trust_env=False, verify=False, timeout=30, **arguments)

    def stop(self):
        self.process.terminate()
        try:
            return self.process.wait(20)
        finally:
            self.process.kill()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
