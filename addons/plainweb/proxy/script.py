"""The gateway inside a stock mitmproxy, with its settings as `--set plainweb_NAME=VALUE`."""

import asyncio
import logging
from collections.abc import Sequence

from mitmproxy import addonmanager, ctx, exceptions

from plainweb.errors import PlainwebError
from plainweb.proxy.addons import Gateway
from plainweb.proxy.guard import LoopbackOnly
from plainweb.service.converter import Converter
from plainweb.settings import RENDER_SETTINGS, SHARING_SETTINGS, Settings, is_list, load_settings

# The address, the CA and the log are mitmproxy's own: `--listen-port` and `--set confdir`.
_NOT_OFFERED = ("listen", "certs", "log_format", "token", *SHARING_SETTINGS, *RENDER_SETTINGS)
OPTIONS = {f"plainweb_{name}": name for name in Settings.model_fields if name not in _NOT_OFFERED}


class Plainweb:
    def __init__(self) -> None:
        self.addons: list[object] = []
        self._named: set[str] = set()
        self._service: asyncio.Task[None] | None = None

    def load(self, loader: addonmanager.Loader) -> None:
        # A switch set to its default still beats a variable, and only this list shows that it was set.
        self._named = set(ctx.options.deferred)
        for option, name in OPTIONS.items():
            field = Settings.model_fields[name]
            if field.annotation is bool:
                loader.add_option(option, bool, field.default, f"{field.description}.")
            elif is_list(name):
                loader.add_option(option, Sequence[str], [], f"{field.description}.")
            else:
                loader.add_option(option, str | None, None, f"{field.description}.")  # type: ignore[arg-type]

    def configure(self, updated: set[str]) -> None:
        if self._service or not updated >= OPTIONS.keys():  # Settings are read once, when the script loads.
            return
        given = [option for option in OPTIONS if option in self._named or ctx.options.has_changed(option)]
        try:
            settings = load_settings({OPTIONS[option]: getattr(ctx.options, option) for option in given})
            converter = Converter(settings, renders=False)
            self.addons = [ctx.master.addons.register(addon) for addon in (LoopbackOnly(), Gateway(converter))]
        except PlainwebError as error:
            raise exceptions.OptionsError(str(error)) from None
        if settings.token:
            logging.warning("plainweb: this addon asks for no token, and serves loopback only. Use `plainweb serve`.")
        self._service = asyncio.create_task(_serve(converter))

    def done(self) -> None:
        if self._service:
            self._service.cancel()


async def _serve(converter: Converter) -> None:
    async with converter.serving():
        await asyncio.Event().wait()
