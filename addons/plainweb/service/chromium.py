"""Where the user's Chromium is."""

import shutil
from pathlib import Path

from plainweb.settings import Settings

_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)


def find_chromium(settings: Settings) -> Path | None:
    """The program that the setting names, or else the first that is installed. None if it cannot be run."""
    found = next(filter(None, map(shutil.which, [settings.chromium] if settings.chromium else _PROGRAMS)), None)
    return Path(found) if found else None
