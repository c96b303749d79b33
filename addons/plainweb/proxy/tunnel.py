"""What is not converted passes untouched: tunnelled where possible, and never held in memory."""

import logging
import time

from mitmproxy import http, tcp, tls
from mitmproxy.net.tls import starts_like_tls_record
from mitmproxy.proxy import layer, layers

from plainweb.service.converter import Converter

logger = logging.getLogger(__name__)

DISTRUST_SECONDS = 60


class Tunnel:
    """Add it before mitmproxy's `NextLayer`."""

    def __init__(self, converter: Converter) -> None:
        self._converter = converter
        self._distrusted_until: dict[str, float] = {}

    def next_layer(self, data: layer.NextLayer) -> None:
        """A short cut. Ignored at its ClientHello, a connection would still pass through two idle TLS layers."""
        address = data.context.server.address
        if address and not data.layer and starts_like_tls_record(data.data_client()) and not self._opens(address[0]):
            data.layer = layers.TCPLayer(data.context, ignore=True)

    def tls_clienthello(self, data: tls.ClientHelloData) -> None:
        data.ignore_connection = True  # Set first, so that nothing is decrypted if the check below fails.
        if address := data.context.server.address:
            data.ignore_connection = not self._opens(address[0])

    def tls_failed_client(self, data: tls.TlsData) -> None:
        # Browsers drop spare connections mid-handshake; only an alert says that the certificate was refused.
        error, address = data.conn.error or "", data.context.server.address
        if address and any(alert in error for alert in ("unknown ca", "bad certificate", "certificate unknown")):
            now = time.monotonic()
            self._distrusted_until = {host: until for host, until in self._distrusted_until.items() if until > now}
            self._distrusted_until[address[0]] = now + DISTRUST_SECONDS
            logger.warning(
                "A client rejected the gateway's certificate for %s, so that host is tunnelled, and not converted, "
                "for %d s. Have the client trust the gateway's CA.",
                address[0],
                DISTRUST_SECONDS,
            )

    def _opens(self, host: str) -> bool:
        distrusted = self._distrusted_until.get(host, 0) > time.monotonic()
        return not distrusted and self._converter.touches(host)

    # mitmproxy keeps every message of a connection. It forwards from a reference of its own.

    def websocket_message(self, flow: http.HTTPFlow) -> None:
        if flow.websocket:
            del flow.websocket.messages[:-1]

    def tcp_message(self, flow: tcp.TCPFlow) -> None:
        del flow.messages[:-1]
