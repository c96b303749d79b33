import pytest

from plainweb.markdown import tokens


@pytest.fixture(scope="session")
def encoding(vocabulary_folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokens, "_encoding", None)
        assert tokens.load_vocabulary(vocabulary_folder, download=False)
        return tokens._encoding


@pytest.fixture(params=["exact", "estimated"])
def real_tokens(request, encoding, monkeypatch):
    """Counts with the real vocabulary, whether or not the code under test has it."""
    monkeypatch.setattr(tokens, "_encoding", encoding if request.param == "exact" else None)
    return lambda text: len(encoding.encode_ordinary(text))
