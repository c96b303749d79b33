"""Converting many sources at once, each to a file of its own."""

import asyncio
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from plainweb.cli.fetch import Fetcher
from plainweb.cli.sources import is_url, label, read_file, read_request, without_password
from plainweb.errors import PlainwebError
from plainweb.options import Options
from plainweb.service.converter import Converter
from plainweb.settings import Settings

_IN_FLIGHT = 16
_PER_HOST = 4
_STEM_BYTES = 120
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def output_paths(names: Sequence[str], folder: Path) -> dict[str, Path]:
    """A file for each source. No two differ only in case, and none is itself a source."""
    taken = {os.path.realpath(name).casefold() for name in names if not is_url(name)}
    paths, numbers = {}, defaultdict[str, int](int)
    for name in dict.fromkeys(names):
        stem = _stem(name)
        while True:
            number = numbers[stem] = numbers[stem] + 1
            paths[name] = folder / (f"{stem}.md" if number == 1 else f"{stem}-{number}.md")
            if (key := os.path.realpath(paths[name]).casefold()) not in taken:
                taken.add(key)
                break
    return paths


def _stem(name: str) -> str:
    if is_url(name):
        # The query stays out, as it may hold a secret.
        address = re.split("[?#]", without_password(name).partition("://")[2])[0]
        name = re.sub(r"\.(html?|md)$", "", unquote(address))
    else:
        name = "stdin" if name == "-" else Path(name).stem
    stem = re.sub(r"[^\w.]+", "-", name).encode()[:_STEM_BYTES].decode(errors="ignore").strip("-.") or "page"
    return f"page-{stem}" if _WINDOWS_DEVICES.match(stem) else stem


async def convert_batch(
    names: Sequence[str], url: str | None, folder: Path, settings: Settings, options: Options, *, outline: bool
) -> int:
    """Report each source that fails, finish the rest, and return how many failed."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise PlainwebError(f"Cannot use {label(str(folder))} as a folder: {error.strerror}.") from None
    paths = output_paths(names, folder)
    converter = Converter(replace(settings, workers=min(settings.workers, len(paths))))
    fetcher = Fetcher(settings, converter.rules, options)
    hosts = defaultdict[str, asyncio.Semaphore](lambda: asyncio.Semaphore(_PER_HOST))
    console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task = progress.add_task("Converting", total=len(paths))
    waiting, failed = iter(paths), []

    async def convert(name: str) -> None:
        address, ask = read_request(name, options, outline=outline)
        if is_url(name):
            async with hosts[name.split("/")[2]]:
                source = await fetcher.fetch(address)
        else:
            source = await asyncio.to_thread(read_file, name, url, settings.max_bytes)
        if source.status >= 400:
            raise PlainwebError(f"The origin answered {source.status}.")
        paths[name].write_bytes(await fetcher.present(converter, source, ask))

    async def work() -> None:
        for name in waiting:
            try:
                await convert(name)
            except (PlainwebError, OSError) as error:
                failed.append(name)
                console.print(f"plainweb: {label(name)}: {error}")
            progress.advance(task)

    async with converter:
        with progress:
            await asyncio.gather(*(work() for _ in range(max(_IN_FLIGHT, settings.workers))))
    console.print(f"Converted {len(paths) - len(failed)} of {len(paths)} to {label(str(folder))}")
    return len(failed)
