"""What a client needs to start using the gateway."""

import json
from pathlib import Path

from fastapi import APIRouter, Request, Response

from plainweb.service.converter import Converter
from plainweb.service.hosts import host_table

_PAC = """\
function FindProxyForURL(url, host) {
  var table = %s;
  for (var row = 0; row < table.length; row++) {
    for (var index = 0; index < table[row][0].length; index++) {
      var pattern = table[row][0][index];
      if (shExpMatch(host, pattern) || "*." + host === pattern) return table[row][1];
    }
  }
  return "DIRECT";
}
"""


def router(converter: Converter, ca: Path) -> APIRouter:
    routes = APIRouter()
    certificate = ca.read_bytes()

    @routes.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the CA, the rules and the workers are ready."""
        return {"status": "ok"}

    @routes.get("/ca.pem", response_class=Response)
    async def ca_certificate() -> Response:
        """The certificate that clients of the proxy must trust."""
        return Response(certificate, media_type="application/x-pem-file")

    @routes.get("/proxy.pac", response_class=Response)
    async def proxy_auto_config(request: Request) -> Response:
        """Sends a browser through the gateway for the configured hosts alone."""
        proxy = f"PROXY {request.url.netloc}"
        rows = host_table(converter.settings.hosts, converter.rules)
        table = [(sorted(patterns), proxy if touched else "DIRECT") for patterns, touched in rows]
        return Response(_PAC % json.dumps(table), media_type="application/x-ns-proxy-autoconfig")

    return routes
