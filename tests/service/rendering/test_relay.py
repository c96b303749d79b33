"""What the browser may reach. Every address here is a loopback one that the test listens on."""

import base64
import hashlib
import select
import socket

import pytest
import trustme

from tests.support.apps import ARTICLE, NO_SANDBOX, app, notice, shell
from tests.support.gateway import MARKDOWN
from tests.support.origin import Origin
from tests.support.parent import Parent


@pytest.fixture
def forbidden():
    """An address outside `allow_private`, and a function that says whether anything came to it, by TCP or UDP."""
    with socket.create_server(("127.0.0.2", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(tcp.getsockname())
        yield f"127.0.0.2:{tcp.getsockname()[1]}", lambda: bool(select.select([tcp, udp], [], [], 0)[0])


def test_no_kind_of_request_reaches_a_forbidden_address(plain_origin, read, forbidden):
    address, reached = forbidden
    redirect = plain_origin.serve("", 302, {"Location": f"http://{address}/"})
    script = {"Content-Type": "text/javascript"}
    worker = plain_origin.serve(f"fetch('http://{address}/'); new WebSocket('ws://{address}/')", headers=script)
    page = shell(
        f"""const tried = [
          () => fetch('http://{address}/'), () => fetch('https://{address}/'), () => fetch('{redirect}'),
          () => new WebSocket('ws://{address}/'), () => new WebSocket('wss://{address}/'),
          () => new EventSource('http://{address}/'), () => navigator.sendBeacon('http://{address}/', 'a'),
          () => new Worker('{worker}'), () => new SharedWorker('{worker}'), () => open('http://{address}/'),
          () => navigator.serviceWorker.register('{worker}'), () => new WebTransport('https://{address}/').ready,
          async () => {{
            const urls = ['stun:{address}', 'turn:{address}', 'turn:{address}?transport=tcp'];
            window.peer = new RTCPeerConnection({{iceServers: [{{urls, username: 'a', credential: 'b'}}]}});
            peer.createDataChannel('a');
            await peer.setLocalDescription();
          }},
        ];
        Promise.allSettled(tried.map(async (each) => each())).then(() => show('{ARTICLE}'))""",
        f"""<link rel=preconnect href="http://{address}"><link rel=prefetch href="http://{address}/">
        <link rel=stylesheet href="http://{address}/"><script src="http://{address}/"></script>
        <iframe src="http://{address}/"></iframe><img src="http://{address}/">""",
    )
    text = read(plain_origin.serve(page))
    assert "pilot boat" in text
    assert "allow_private" in notice(text)
    assert plain_origin.hits(worker) > 0
    assert not reached()


def test_a_page_that_leaves_for_a_forbidden_address_comes_back_as_it_was(origin, read, forbidden):
    address, reached = forbidden
    text = read(origin.serve(shell(f"location = 'http://{address}/'")))
    assert ("allow_private" in notice(text), "render=1" in text, reached()) == (True, False, False)


def test_the_proxy_reaches_a_private_page_but_the_browser_does_not(start_gateway, origin, chromium):
    with start_gateway("--hosts", "localhost", NO_SANDBOX).client() as client:
        text = client.get(app(origin)[0], headers=MARKDOWN).text
    assert ("allow_private" in notice(text), len(origin.requests)) == (True, 1)


def test_an_origin_with_an_unknown_certificate_is_not_read(origin, read):
    with Origin(trustme.CA()) as stranger:
        data = stranger.serve("Forged", headers={"Access-Control-Allow-Origin": "*"})
        text = read(origin.serve(shell(f"fetch('{data}').catch(() => show('{ARTICLE}'))")))
        assert ("pilot boat" in text, stranger.requests) == (True, [])


@pytest.mark.parametrize("server", ["origin", "plain_origin"])
def test_content_may_come_by_post_and_websocket(request, read, server):
    def greet(handler):
        key = handler.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
        accept = base64.b64encode(hashlib.sha1(key.encode()).digest()).decode()
        handler.begin(101, {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Accept": accept})
        handler.wfile.write(b"\x81\x09High tide")
        handler.stall()

    origin = request.getfixturevalue(server)
    feed, data = origin.route(greet).replace("http", "ws"), origin.serve(ARTICLE)
    script = f"""new WebSocket('{feed}').onmessage = async (event) => show(
        await (await fetch('{data}', {{method: 'POST', body: 'query'}})).text() + `<p>${{event.data}} at noon.</p>`)"""
    text = read(origin.serve(shell(script)))
    assert ("High tide at noon" in text, "pilot boat" in text, notice(text)) == (True, True, "")
    assert b"query" in [each.body for each in origin.requests]


def test_the_browser_goes_through_the_parent_proxy_with_no_requests_of_its_own(start_gateway, plain_origin, chromium):
    url, data = app(plain_origin, f"{ARTICLE}<form><input name=email><input type=password><input name=city></form>")
    with Parent() as parent:
        flags = "--allow-private", "127.0.0.1", "--allow-private", "::1", "--parent-proxy", parent.with_password
        assert "pilot boat" in start_gateway(*flags, NO_SANDBOX).request(f"/{url}").text
    targets = [each.target for each in parent.requests]
    assert data in targets
    assert all(target.startswith(plain_origin.url) for target in targets)
