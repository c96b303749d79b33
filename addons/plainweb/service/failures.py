"""Errors of the gateway itself, each with the HTTP status that reports it."""

from plainweb.errors import LimitError, OptionError, PlainwebError


class GatewayError(PlainwebError):
    """A request that the gateway cannot serve."""

    def __init__(self, message: str, status: int = 502) -> None:
        super().__init__(message)
        self.status = status


class DeadlineError(LimitError):
    """An origin or a conversion took too long."""


def too_large(max_bytes: int) -> LimitError:
    return LimitError(f"The page is larger than the max_bytes limit of {max_bytes:,} bytes.")


def status_of(error: PlainwebError) -> int:
    match error:
        case GatewayError():
            return error.status
        case OptionError():
            return 400
        case DeadlineError():
            return 504
    return 502
