"""Errors whose message is written for the user: it names the cause and the cure."""


class PlainwebError(Exception):
    """Base of every error that plainweb raises on purpose."""


class OptionError(PlainwebError, ValueError):
    """An option has a value that it does not take."""


class LimitError(PlainwebError):
    """A page is past a limit of size, depth or time."""
