"""What the parts give: a table, or the news that an answer was wrong."""

from collections.abc import Iterable, Sequence


class WrongAnswerError(Exception):
    """An error is quick to make, so no figure may count one."""


def require(holds: object, wanted: str, got: object) -> None:
    if not holds:
        raise WrongAnswerError(f"wanted {wanted}, but got {got!r:.1500}")


def at_least(value: float, target: float) -> tuple[str, str]:
    return f"{value:.2f}", f"≥ {target:g}" + _mark(value >= target)


def at_most(value: float, target: float, digits: int = 2) -> tuple[str, str]:
    return f"{value:.{digits}f}", f"≤ {target:g}" + _mark(value <= target)


def _mark(met: bool) -> str:
    return "" if met else ", **missed**"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    head, *body = (f"| {' | '.join(map(str, row))} |" for row in (header, *rows))
    return "\n".join([head, "|---" * len(header) + "|", *body])
