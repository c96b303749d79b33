"""Dates as pages write them, to YYYY-MM-DD."""

import re
from datetime import date

from plainweb.patterns import compile_lazily

_MONTH_NAMES = (
    "jan jän ene gen",
    "feb fév fev",
    "mar mär mrz",
    "apr avr abr",
    "may mai mag",
    "jun juin giu",
    "jul juil lug",
    "aug aoû ago",
    "sep set",
    "oct okt ott out",
    "nov",
    "dec dez déc dic",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_MONTH = rf"\b({'|'.join(_MONTHS)})[a-zéûä]{{0,7}}\.?"
_YEAR = r"((?:19[89]|20\d)\d)"
# Each form, and where its year, month and day stand. 01/02/2024 is not here: it has two readings.
_FORMS = (
    (compile_lazily(rf"(?<!\d){_YEAR}\s?[-/.年]\s?(\d\d?)\s?[-/.月]\s?(\d\d?)(?!\d)"), (1, 2, 3)),
    (compile_lazily(rf"{_MONTH} (\d\d?)(?:st|nd|rd|th)?,? {_YEAR}", re.I), (3, 1, 2)),
    (
        compile_lazily(rf"(?<!\d)(\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:de |of )?{_MONTH},?[ -](?:de )?{_YEAR}", re.I),
        (3, 2, 1),
    ),
    (compile_lazily(rf"(?<![\d.])(\d\d?)\.(\d\d?)\.{_YEAR}"), (3, 2, 1)),
    (compile_lazily(rf"(?<![\d/])(\d\d?)/(1[3-9]|[23]\d)/{_YEAR}"), (3, 1, 2)),
    (compile_lazily(rf"(?<![\d/])(1[3-9]|[23]\d)/(\d\d?)/{_YEAR}"), (3, 2, 1)),
    (compile_lazily(rf"^{_YEAR}(\d\d)(\d\d)(?!\d)"), (1, 2, 3)),
)
_HAS_YEAR = compile_lazily(_YEAR)


def find_date(text: str) -> str | None:
    for pattern, places in _FORMS if _HAS_YEAR.search(text) else ():
        if match := pattern.search(text):
            year, month, day = match.group(*places)
            try:
                return date(int(year), _MONTHS.get(month.lower()) or int(month), int(day)).isoformat()
            except ValueError:
                continue
    return None
