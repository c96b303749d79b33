import pytest
from mitmproxy.test import tflow

from plainweb.proxy.guard import LoopbackOnly, failing_closed
from plainweb.proxy.watch import watch_flow
from plainweb.settings import load_settings


def test_a_failing_hook_answers_500_and_keeps_the_details_to_the_log():
    flow = tflow.tflow()
    watch = watch_flow(flow, load_settings())
    with failing_closed(flow):
        raise RuntimeError("a secret")
    assert watch.answer.status_code == 500
    assert "a secret" not in watch.answer.text


def test_a_failing_hook_kills_a_flow_that_did_not_ask_for_markdown():
    flow = tflow.tflow()
    with failing_closed(flow):
        raise RuntimeError
    assert flow.error.msg == flow.error.KILLED_MESSAGE


@pytest.mark.parametrize(("peer", "refused"), [("::ffff:127.0.0.1", False), ("::1", False), ("192.0.2.1", True)])
def test_only_loopback_clients_are_served(peer, refused):
    client = tflow.tclient_conn()
    client.peername = (peer, 1234)
    LoopbackOnly().client_connected(client)
    assert bool(client.error) is refused
