"""Lets a request in, or not: by its token, its client's rate, and where it is going."""

from weakref import WeakKeyDictionary

from mitmproxy import connection, http

from plainweb.proxy.guard import failing_closed
from plainweb.proxy.reach import Reach
from plainweb.proxy.watch import direct_requests, watch_flow, watches
from plainweb.service import metrics
from plainweb.service.access import Tokens
from plainweb.service.converter import Converter
from plainweb.service.failures import GatewayError
from plainweb.service.guessing import Gatekeeper
from plainweb.service.rates import Rates

_CHALLENGES = {
    401: ("WWW-Authenticate", ['Bearer realm="plainweb"', 'Basic realm="plainweb"']),
    407: ("Proxy-Authenticate", ['Basic realm="plainweb"']),
}


class Admission:
    """Add it after `OwnAddress`, which gives its own requests a watch, and before `Gateway`."""

    def __init__(self, converter: Converter, rates: Rates | None, reach: Reach | None) -> None:
        self._converter = converter
        self._settings = converter.settings
        self._tokens = Tokens(self._settings.token)
        self._gatekeeper = Gatekeeper(self._tokens)
        self._rates = rates
        self._reach = reach
        # Requests inside a CONNECT carry no token of their own.
        self._tunnels: WeakKeyDictionary[connection.Client, str] = WeakKeyDictionary()

    async def http_connect(self, flow: http.HTTPFlow) -> None:
        await self.requestheaders(flow)

    async def requestheaders(self, flow: http.HTTPFlow) -> None:
        watch = watches.get(flow)
        if flow.error or (watch and watch.answer):
            return
        with failing_closed(flow):
            try:
                await self._admit(flow, own=watch is not None)
            except Exception:
                watch = watch or watch_flow(flow, self._settings)
                raise
        if watch and watch.answer and watch.answer.status_code in _CHALLENGES:
            watch.answer.headers.set_all(*_CHALLENGES[watch.answer.status_code])

    async def _admit(self, flow: http.HTTPFlow, *, own: bool) -> None:
        request = flow.request
        has_body = "content-length" in request.headers or "transfer-encoding" in request.headers
        if own and request.path == "/health" and not has_body:  # A load balancer asks, and the answer tells nothing.
            return
        client = self._identify(flow, own=own) if self._settings.token else flow.client_conn.peername[0]
        connects = request.method == "CONNECT"
        # To a configured host, the requests inside are counted instead.
        looked_into = connects and self._converter.touches(request.host)
        if not (looked_into or (own and request.path == "/metrics")):
            metrics.REQUESTS.labels(client if self._settings.token else "none").inc()
            if self._rates:
                await self._rates.count(client)
        if self._reach and not own and flow.client_conn not in self._tunnels:
            await self._reach.check(request)
        if connects:
            self._tunnels[flow.client_conn] = client

    def _identify(self, flow: http.HTTPFlow, *, own: bool) -> str:
        """Also takes the token out of the request."""
        headers, address = flow.request.headers, flow.client_conn.peername[0]
        to_server = headers.get_all("Authorization")
        offered = [headers.pop("Proxy-Authorization", ""), *(to_server if own else [])]
        # A client may be set to send it with every request, and so to an origin too.
        if any(map(self._tokens.holder, to_server)):
            del headers["Authorization"]
        if client := self._tunnels.get(flow.client_conn) or self._gatekeeper.holder(address, offered):
            return client
        if flow in direct_requests:
            raise GatewayError("This gateway needs a token. Send it as the header Authorization: Bearer TOKEN.", 401)
        raise GatewayError("This gateway needs a token. Give it as the password in the proxy's URL.", 407)
