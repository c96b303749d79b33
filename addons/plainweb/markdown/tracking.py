"""What an address carries for a tracker's sake: parameters, and wrappers around the real address."""

import re
from urllib.parse import unquote

from plainweb.patterns import compile_lazily

_PARAMETER = compile_lazily(
    r"(?:utm_\w+|fbclid|gclid|gclsrc|dclid|gbraid|wbraid|msclkid|yclid|twclid|ttclid|igshid|igsh|srsltid|mc_[ce]id|"
    r"gad_source|gad_campaignid|irclickid|cjevent|ascsubtag|_trksid|_trkparms|p[df]_rd_[a-z]+|"
    r"_hs(?:enc|mi)|__hs(?:tc|sc|fp)|hsCtaTracking|mkt_tok|_gl|_ga|ref_src|spm)(?:=|$)"
)
# Names that only track on these hosts, and may mean something on others.
_ON_HOST = {
    "amazon": r"ref_?|tag|link(?:Code|Id)|dib(?:_tag)?|crid|sprefix|qid|sr|sp_csd|content-id|aref|hv[a-z]+",
    "google": r"sca_esv|sxsrf|gs_l[a-z]*|ved|uact|rlz|ei|oq|sclient",
    "etsy": r"click_key|click_sum|ref",
    "steampowered": r"snr",
}
_HOST = compile_lazily(rf"https?://(?:www\.|store\.|smile\.)?({'|'.join(_ON_HOST)})(?:\.com?)?(?:\.[a-z]{{2}})?/")
_HOST_PARAMETER = {name: re.compile(f"(?:{names})(?:=|$)") for name, names in _ON_HOST.items()}
_AMAZON_REFERRER = compile_lazily(r"(/(?:dp|product)/\w{10})/ref=[\w.-]*$")

# Click counters and image resizers, each with the parameter that holds the real address.
_WRAPPERS = {
    r"[^/?#]+/_next/image/?": "url",
    r"www\.google\.[a-z.]{2,6}/url": "q|url",
    r"www\.youtube\.com/redirect": "q",
    r"l\.(?:facebook|instagram)\.com/(?:l\.php)?|steamcommunity\.com/linkfilter/": "u|url",
    r"\w+\.safelinks\.protection\.outlook\.com/": "url",
    r"link\.(?:zhihu\.com|juejin\.cn|csdn\.net)/?": "target",
    r"go\.(?:skimresources|redirectingat)\.com/?|www\.avantlink\.com/click\.php": "url",
    r"www\.awin1\.com/cread\.php|click\.linksynergy\.com/deeplink": "ued|murl",
    r"[\w-]+\.(?:pxf|sjv)\.io/c/[\d/]+": "u",
    r"www\.amazon\.[a-z.]{2,6}/sspa/click": "url",
}
_WRAPPED = compile_lazily(
    "https?://(?:{})".format(
        "|".join(rf"(?:{place})\?(?:[^#&]*+&)*?(?:{name})=([^&#]+)" for place, name in _WRAPPERS.items())
    )
)


def without_tracking(url: str) -> str:
    if (wrapped := _WRAPPED.match(url)) and wrapped.lastindex:
        inner = unquote(wrapped[wrapped.lastindex])
        if inner.isascii() and inner.isprintable() and re.match(r"https?://[^/]|/[^/\\]", inner):
            url = "/".join(url.split("?")[0].split("/")[:3]) + inner if inner[0] == "/" else inner
    rest, hash_sign, fragment = url.partition("#")
    path, _, query = rest.partition("?")
    pairs = [pair for pair in query.split("&") if not _PARAMETER.match(pair)]
    if host := _HOST.match(path):
        pairs = [pair for pair in pairs if pair and not _HOST_PARAMETER[host[1]].match(pair)]
        path = _AMAZON_REFERRER.sub(r"\1", path) if host[1] == "amazon" else path
    query = "&".join(pairs)
    return f"{path}{'?' if query else ''}{query}{hash_sign}{fragment}"
