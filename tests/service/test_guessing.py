import pytest

from plainweb.service.access import Tokens
from plainweb.service.failures import GatewayError
from plainweb.service.guessing import MAX_GUESSES, WINDOW_SECONDS, Gatekeeper
from plainweb.settings import load_settings

GUESSES = [f"Bearer guess-{number}" for number in range(MAX_GUESSES)]


@pytest.fixture
def clock():
    return [0]


@pytest.fixture
def keeper(clock):
    return Gatekeeper(Tokens(load_settings({"token": "ann:one,bob:two"}).token), lambda: clock[0])


def test_right_and_wrong_look_alike_until_the_window_has_passed(keeper, clock):
    assert keeper.holder("192.0.2.1", GUESSES) is None
    clock[0] = WINDOW_SECONDS - 5
    for credentials in ("Bearer one", "Bearer wrong"):
        with pytest.raises(GatewayError) as caught:
            keeper.holder("192.0.2.1", [credentials])
        assert (caught.value.status, caught.value.retry_after) == (429, 5)
    clock[0] = WINDOW_SECONDS
    assert keeper.holder("192.0.2.1", ["Bearer one"]) == "ann"


def test_a_repeated_token_or_none_holds_nobody_up(keeper):
    assert keeper.holder("192.0.2.1", ["Bearer withdrawn", "", "Negotiate x"] * 99 + ["Bearer one"]) == "ann"


def test_guesses_in_one_request_each_count(keeper):
    with pytest.raises(GatewayError):
        keeper.holder("192.0.2.1", [*GUESSES, "Bearer one"])


@pytest.mark.parametrize(
    ("guesser", "same", "other"),
    [("2001:db8::1", "2001:db8::2%eth0", "2001:db8:0:1::1"), ("::ffff:192.0.2.1", "192.0.2.1", "::ffff:192.0.2.2")],
)
def test_what_counts_as_one_address(keeper, guesser, same, other):
    keeper.holder(guesser, GUESSES)
    assert keeper.holder(other, ["Bearer one"]) == "ann"
    with pytest.raises(GatewayError):
        keeper.holder(same, ["Bearer one"])
