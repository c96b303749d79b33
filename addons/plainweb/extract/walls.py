"""Pages that stand in for the real one: an empty JavaScript shell, a bot check, a consent wall."""

import re

from plainweb.extract.page import Notice, Page
from plainweb.patterns import compile_lazily

_BOT = compile_lazily(
    r"just a moment|attention required|access denied|verify(?:ing)? (?:that )?you(?: are|'re) (?:a )?(?:human|not a)"
    r"|are you a (?:ro)?bot|not a robot|checking (?:your browser|if the site)|unusual traffic|captcha|security check"
    r"|pardon our interruption|you have been blocked|request (?:was )?blocked|press (?:&|and) hold|robot or human"
    r"|enable javascript and cookies|安全验证|人机验证|访问异常|环境异常|kein roboter",
    re.I,
)
_BOT_MARKUP = '#challenge-form, #px-captcha, script[src*="/challenge-platform/h/"], [src*="captcha-delivery.com"]'
_CONSENT = compile_lazily(r"cookie|consent|einwillig|zustimm|personali[sz]ed ads|your privacy|traceurs|tracking", re.I)
_ACCEPT = compile_lazily(r"accept|agree|akzeptier|zustimmen|einverstanden|accetta|aceptar|同意", re.I)
_NEEDS_SCRIPT = compile_lazily(r"javascript|loading|加载中", re.I)
_MOUNT_POINT = ":is(#root, #app, #__next, #__nuxt, #___gatsby, #svelte, app-root, [data-reactroot], [ng-app], main)"
# Past this much chosen text, in bytes, a page is what it seems.
_SHELL_BYTES, _BOT_BYTES, _CONSENT_BYTES = 250, 1200, 3000


def notice_walls(page: Page) -> None:
    """Say so in a notice, which takes the place of the selection's own doubts."""
    texts = [leaf.text for leaf in page.leaves if not leaf.dropped]
    # What a selector asked for may be as small as it likes.
    if not page.marks.content and sum(map(len, texts)) < _CONSENT_BYTES and (notice := _wall(page, texts)):
        page.notices[:] = [notice, *(other for other in page.notices if other.kind != "unsure")]


def _wall(page: Page, texts: list[str]) -> Notice | None:
    text, tree = " ".join(texts), page.tree
    size = len(text.encode(errors="replace"))
    everything = " ".join(leaf.text for leaf in page.leaves[:200])
    if len(everything) < _BOT_BYTES and (
        _BOT.search(f"{page.metadata.get('title')} {text[:400]}") or tree.css_first(_BOT_MARKUP) is not None
    ):
        return Notice("bot-wall", "The site answered with a bot check, not the page. Open it in a browser.", "ai=0")
    about_consent = sum(len(each) for each in texts if _CONSENT.search(each))
    if about_consent > 0.6 * len(text) and _ACCEPT.search(everything) and tree.css_first("button, form") is not None:
        return Notice("consent-wall", "The site asks for cookie consent, and may be holding the page back.", "ai=full")
    if size < _SHELL_BYTES and _awaits_script(page, everything):
        return Notice("needs-javascript", "The page is nearly empty until its JavaScript runs.", "ai=1&ai-render=1")
    if not any(not leaf.dropped for leaf in page.leaves):
        return Notice("empty", "The page has no visible text.", "ai=0")
    return None


def _awaits_script(page: Page, text: str) -> bool:
    tree = page.tree
    if tree.css_first('script:not([type*="json"], [type^="math/"])') is None:
        return False
    if (
        len(text) < 50
        or _NEEDS_SCRIPT.search(text)
        or any(_NEEDS_SCRIPT.search(n.text()) for n in tree.css("noscript"))
    ):
        return True
    return any(not page.visible_text(node) for node in tree.css(_MOUNT_POINT))
