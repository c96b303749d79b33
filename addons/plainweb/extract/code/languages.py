"""The language that a block's markup, label or file name gives it."""

import re

from selectolax.lexbor import LexborNode

from plainweb.patterns import compile_lazily

# Those in which no line starts with a count.
PROGRAMMING = frozenset(
    "bash c c# c++ clojure cmake coffeescript cpp cs csharp css cuda dart delphi docker dockerfile elixir erlang "
    "fsharp glsl go golang gradle graphql groovy haskell hcl html http ini ipython ipython3 java javascript js json "
    "jsonc jsx julia kotlin kt latex less lisp lua makefile matlab nginx nix objc objective-c objectivec ocaml pascal "
    "perl php powershell protobuf py python python3 r rb rs ruby rust sass scala scheme scss sh shell solidity sql "
    "svelte swift terraform toml ts tsx typescript verilog vhdl vue xml yaml yml zig zsh".split()
)
KNOWN = PROGRAMMING | frozenset(
    "asm basic cobol console csv diff fortran markdown md plaintext pycon rst text txt vb vba vbnet".split()
)
_ALIASES = {
    "c#": "csharp", "c++": "cpp", "cc": "cpp", "cs": "csharp", "golang": "go", "h": "c", "htm": "html",
    "js": "javascript", "kt": "kotlin", "md": "markdown", "mjs": "javascript", "plain text": "text",
    "plaintext": "text", "py": "python", "python3": "python", "rb": "ruby", "rs": "rust", "sh": "bash",
    "shell": "bash", "ts": "typescript", "txt": "text", "yml": "yaml", "zsh": "bash",
}  # fmt: skip
_UNSET = frozenset("auto default generic none nohighlight null plain undefined unknown".split())
_NAME = r"[A-Za-z][\w+#.-]{0,29}"
_DECLARED = compile_lazily(rf"(?:(?<![^\s])(?:mw-highlight-)?lang(?:uage)?[-:]|brush: ?|highlight-source-)({_NAME})")
_PREFIXED = compile_lazily(
    r"(?:highlight(?:-text)?|hl|src|type|dp|sp|code|syntax|source|code-snippet_)[-_]([a-z0-9+#]+)"
)
_HIGHLIGHTER = compile_lazily(r"highlight|hljs|code|syntax|source|chroma|shiki", re.I)
_LOCALE = compile_lazily(r"(?!js|ts|py|rb|rs|go|sh|cs|md|kt)[a-z]{2}(?:[-_][A-Za-z]{2,4})?")
_ATTRIBUTES = (
    "data-lang", "data-language", "data-code-language", "data-code-lang", "data-tagsearch-lang",
    "data-enlighter-language", "language", "syntax", "lang",
)  # fmt: skip
_WRAPPERS = 5


def language_of(block: LexborNode) -> str:
    """The nearest that is named: on the code itself, or on a wrapper around it."""
    # The second of two is the code, where the first is its gutter.
    for holder in (*block.css("pre, code")[:4][::-1], block):
        if name := _named_by(holder, is_wrapper=False):
            return name
    wrapper = block.parent
    for _ in range(_WRAPPERS):
        if wrapper is None or wrapper.tag in ("body", "html", "main", "article"):
            break
        if name := _named_by(wrapper, is_wrapper=True):
            return name
        wrapper = wrapper.parent
    return ""


def canonical(label: str) -> str:
    """One name for each language, or "" if `label` is none that we know."""
    name = _ALIASES.get(label.lower(), label.lower())
    return name if name in KNOWN else ""


def _named_by(node: LexborNode, *, is_wrapper: bool) -> str:
    attributes = node.attributes
    classes = attributes.get("class") or ""
    declared = [found[1]] if (found := _DECLARED.search(classes)) else []
    declared += [value.lower() for name in _ATTRIBUTES if (value := attributes.get(name))]
    for name in declared:
        is_locale = (is_wrapper or "lang" in attributes) and _LOCALE.fullmatch(name)
        if re.fullmatch(_NAME, name) and not is_locale and name.lower() not in _UNSET:
            return name
    if is_wrapper and not _HIGHLIGHTER.search(classes):
        return ""
    for name in classes.lower().split():
        if name in KNOWN:
            return name
        # Sphinx names any lexer in this way.
        prefixed = _PREFIXED.match(name)
        if prefixed and (prefixed[1] in KNOWN or ("notranslate" in classes and name.startswith("highlight-"))):
            return "" if prefixed[1] in _UNSET else prefixed[1]
    return ""
