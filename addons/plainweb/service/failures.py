"""Errors of the gateway itself, each with the HTTP status that reports it."""

from plainweb.errors import LimitError, OptionError, PlainwebError


class GatewayError(PlainwebError):
    """A request that the gateway cannot serve."""

    def __init__(self, message: str, status: int = 502, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after


class DeadlineError(LimitError):
    """An origin or a conversion took too long."""


def origin_too_slow(seconds: float) -> DeadlineError:
    return DeadlineError(f"The origin took longer than the origin_timeout limit of {seconds:g} s.")


def status_of(error: PlainwebError) -> int:
    match error:
        case GatewayError():
            return error.status
        case OptionError():
            return 400
        case DeadlineError():
            return 504
    return 502
