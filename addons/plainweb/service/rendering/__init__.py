"""Running a page's JavaScript in Chromium. Only `browser.py` needs the `browser` extra."""
