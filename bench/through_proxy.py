"""Serve every page of a corpus from a local HTTPS origin, and fetch it as Markdown through a running gateway.

    .venv/bin/python -m bench.through_proxy CORPUS

CORPUS is a folder of `*.jsonl.xz` files with one page a line: `id` and `html`. Exits with 1 unless every page comes
back as Markdown with status 200, with no use of the safety net and no traceback in the gateway's log.
"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

import trustme

from bench.corpus import read_pages
from tests.support.gateway import MARKDOWN, Gateway
from tests.support.origin import Origin

# A page that is an empty shell would else be opened in a browser, and fetch its scripts.
HEADERS = MARKDOWN | {"X-AI-Render": "0"}


def served_pages(corpus: Path) -> list[tuple[str, bytes]]:
    return [(f"/{p['set']}/{quote(str(p['id']))}", p["html"].encode(errors="replace")) for p in read_pages(corpus)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--clients", type=int, default=4, help="requests at a time (default: 4)")
    parser.add_argument("--workers", type=int, default=2, help="the gateway's workers (default: 2)")
    args = parser.parse_args()
    if not (pages := served_pages(args.corpus)):
        parser.error(f"{args.corpus} holds no *.jsonl.xz file")

    ca = trustme.CA()
    with tempfile.TemporaryDirectory() as home, ca.cert_pem.tempfile() as ca_file, Origin(ca) as origin:
        urls = [origin.serve(html, path=path) for path, html in pages]
        flags = ["--hosts", "localhost", "--upstream-ca", ca_file, "--workers", args.workers]
        with Gateway(home, *flags) as gateway, gateway.client(headers=HEADERS) as client:
            started = time.perf_counter()
            with ThreadPoolExecutor(args.clients) as threads:
                responses = list(threads.map(client.get, urls))
            seconds = time.perf_counter() - started
        log = gateway.log

    converted = sum(each.status_code == 200 and "X-Markdown-Tokens" in each.headers for each in responses)
    troubles = [line for line in log.splitlines() if "notice=safety-net" in line or "Traceback" in line]
    for response in responses:
        if response.status_code != 200:
            print(response.text)
    print(*troubles, sep="\n", end="\n" if troubles else "")
    print(f"pages       {len(pages)}")
    print(f"converted   {converted}")
    print(f"statuses    {dict(Counter(response.status_code for response in responses))}")
    print(f"safety net  {log.count('notice=safety-net')}")
    print(f"tracebacks  {log.count('Traceback')}")
    print(f"time        {seconds:.1f} s, {len(pages) / seconds:.0f} pages a second")
    return int(converted < len(pages) or bool(troubles))


if __name__ == "__main__":
    sys.exit(main())
