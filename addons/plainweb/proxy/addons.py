"""The addons that make a mitmproxy into the gateway, whether it is ours or a stock one."""

from mitmproxy import ctx

from plainweb.proxy import http1, stream
from plainweb.proxy.certificates import upstream_bundle
from plainweb.proxy.rewrite import Rewrite
from plainweb.proxy.tunnel import Tunnel
from plainweb.service.converter import Converter


class Gateway:
    """Make it once mitmproxy's own addons are loaded, as it sets their options."""

    def __init__(self, converter: Converter) -> None:
        stream.install()
        http1.install()
        self.addons = [Tunnel(converter), Rewrite(converter)]
        # Connecting at the request, not at CONNECT, lets a failure be told in Markdown.
        ctx.options.connection_strategy = "lazy"
        if upstream_ca := converter.settings.upstream_ca:
            self._bundle = upstream_bundle(upstream_ca)
            ctx.options.ssl_verify_upstream_trusted_ca = self._bundle.name
