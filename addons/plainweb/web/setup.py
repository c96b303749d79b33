"""What a client needs to start using the gateway, and an operator to watch it."""

import json
from pathlib import Path

from fastapi import APIRouter, Request, Response
from prometheus_client.exposition import choose_encoder

from plainweb.service import metrics
from plainweb.service.converter import Converter
from plainweb.service.hosts import host_table
from plainweb.service.parent_proxy import address_of
from plainweb.service.urls import local_url
from plainweb.web.responses import own_url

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

    @routes.get("/metrics", response_class=Response)
    async def prometheus_metrics(request: Request) -> Response:
        """This process's figures, for Prometheus."""
        encode, content_type = choose_encoder(request.headers.get("accept", ""))
        return Response(encode(metrics.REGISTRY), media_type=content_type)

    @routes.get("/ca.pem", response_class=Response)
    async def ca_certificate() -> Response:
        """The certificate that clients of the proxy must trust."""
        return Response(certificate, media_type="application/x-pem-file")

    @routes.get("/proxy.pac", response_class=Response)
    async def proxy_auto_config(request: Request) -> Response:
        """Sends a browser through the gateway for the configured hosts alone."""
        url = own_url(request, converter.settings)
        proxy = local_url(*address_of(url)).replace("http://", "HTTPS " if url.startswith("https:") else "PROXY ")
        rows = host_table(converter.settings.hosts, converter.rules)
        table = [(sorted(patterns), proxy if touched else "DIRECT") for patterns, touched in rows]
        return Response(_PAC % json.dumps(table), media_type="application/x-ns-proxy-autoconfig")

    return routes
