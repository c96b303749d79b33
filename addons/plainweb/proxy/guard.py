"""Hooks that fail closed. Left to itself, mitmproxy logs a hook's exception and lets the flow go on."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from mitmproxy import connection, http

from plainweb.errors import PlainwebError
from plainweb.proxy.watch import watches
from plainweb.service.failures import GatewayError
from plainweb.service.hosts import is_loopback

logger = logging.getLogger(__name__)


@contextmanager
def failing_closed(flow: http.HTTPFlow) -> Iterator[None]:
    """Turn an exception into a Markdown error, or into a killed flow where there is nobody to explain it to."""
    try:
        try:
            yield
        except PlainwebError as error:
            watches[flow].fail(error)
        except Exception:
            logger.exception("A hook failed")
            watches[flow].fail(GatewayError("The gateway failed on this request. Its log has the details.", 500))
    except Exception:
        logger.exception("Dropped a request")
        if flow.killable:
            flow.kill()


@asynccontextmanager
async def while_wanted(flow: http.HTTPFlow) -> AsyncIterator[None]:
    """Fail closed, and cancel the block if the client leaves. mitmproxy would let the hook run to its end."""
    with failing_closed(flow):
        watch, work = watches[flow], asyncio.timeout(0 if watches[flow].client_left else None)
        try:
            async with work as watch.work:
                yield
        except TimeoutError:
            if not work.expired():
                raise
            watch.release()
            if flow.killable:
                flow.kill()
        finally:
            watch.work = None


class LoopbackOnly:
    """A stock mitmproxy listens on every interface."""

    def client_connected(self, client: connection.Client) -> None:
        if not is_loopback(client.peername[0]):
            client.error = "plainweb serves loopback clients only"
            logger.warning("Refused %s: %s", client.peername[0], client.error)
