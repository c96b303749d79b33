import base64
import random

import pytest

from plainweb.service.access import Tokens, check_exposure, with_token
from plainweb.settings import SettingsError, load_settings


def basic(pair):
    return "Basic " + base64.b64encode(pair.encode()).decode()


@pytest.mark.parametrize(
    "given",
    [{"listen": "0.0.0.0:0"}, {"listen": "[::]:80"}, {"listen": "gw.example:80"}, {"public_url": "https://gw.example"}],
)
def test_off_loopback_needs_a_token(given):
    for none in (None, ","):
        with pytest.raises(SettingsError, match="PLAINWEB_TOKEN"):
            check_exposure(load_settings(given | {"token": none}))
    check_exposure(load_settings(given | {"token": "s3cret"}))


@pytest.mark.parametrize(
    ("credentials", "holder"),
    [
        ("Bearer one", "ann"),
        ("bearer  two ", "token-2"),
        (basic("anyone:one"), "ann"),
        (basic("two:"), "token-2"),
        *((wrong, None) for wrong in ("", "one", "Bearer", "Bearer on", "Bearer ann", "Digest one", "Basic one")),
        *((wrong, None) for wrong in (basic(":"), basic("ann:"), basic("one:wrong"), "Bearer \udcff", "Basic é")),
    ],
)
def test_whose_token_it_is(credentials, holder):
    assert Tokens(load_settings({"token": "ann:one, two"}).token).holder(credentials) == holder


def test_no_noise_is_a_token():
    tokens, chance = Tokens(load_settings({"token": "s3cret"}).token), random.Random(1)
    for _ in range(500):
        noise = "".join(chance.choices("s3cret=: \0é\udc80", k=chance.randrange(6)))
        assert tokens.holder(chance.choice(["Basic ", "Bearer ", ""]) + noise) is None


def test_a_token_is_quoted_in_a_url():
    assert (
        with_token("http://localhost:1", load_settings({"token": "ann:a/b@c"}))
        == "http://plainweb:a%2Fb%40c@localhost:1"
    )


@pytest.mark.parametrize("config", ["token: 'ann:hush hush'", "token: 'hush:'", "token: [hush", "redis_url: [hush]"])
def test_an_error_does_not_repeat_a_secret(plainweb_home, config):
    (plainweb_home / "config.yaml").write_text(config)
    with pytest.raises(SettingsError) as caught:
        load_settings()
    assert "hush" not in str(caught.value)
