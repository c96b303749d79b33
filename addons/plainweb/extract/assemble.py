"""Finish the tree as a browser does while it loads: streamed fragments and shadow roots go where they are shown."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from plainweb.patterns import compile_lazily

# React streams `<div hidden id="S:1">` for the `<template id="B:1">` or "P:1" that holds its place.
_PLACEHOLDER = compile_lazily(r"(.*)[BP](:[0-9a-f]+)")
_PLACED_BY = frozenset(("id", "shadowrootmode", "shadowroot"))
_MAX_ROUNDS = 16


def assemble(tree: LexborHTMLParser) -> None:
    # What is put in place can hold placeholders of its own.
    for _ in range(_MAX_ROUNDS):
        templates = [node for node in tree.tags("template") if not _PLACED_BY.isdisjoint(node.attributes)]
        fragments = _streamed_fragments(tree) if templates else {}
        # Last first, so that an inner element is complete before an outer one copies it.
        if not sum(_attach_shadow(template) or _place_fragment(template, fragments) for template in templates[::-1]):
            return


def _streamed_fragments(tree: LexborHTMLParser) -> dict[str | None, LexborNode]:
    return {node.id: node for node in tree.css('[hidden][id*="S:"], table[hidden] [id*="S:"]')}


def _place_fragment(template: LexborNode, fragments: dict[str | None, LexborNode]) -> bool:
    match = _PLACEHOLDER.fullmatch(template.id or "")
    if not match or (fragment := fragments.pop(f"{match[1]}S{match[2]}", None)) is None:
        return False
    if match[0].endswith(f"B{match[2]}"):
        for node in _fallback(template):
            node.decompose(recursive=False)
    _replace(template, list(fragment.iter(include_text=True)))
    fragment.decompose(recursive=False)
    return True


def _fallback(template: LexborNode) -> list[LexborNode]:
    """The "Loading…" that stands between a placeholder and the comment which closes its boundary."""
    nodes: list[LexborNode] = []
    depth, node = 0, template.next
    while node is not None:
        comment = node.comment_content or ""
        depth += comment.startswith("$") - (comment == "/$")
        if depth < 0:
            return nodes
        nodes.append(node)
        node = node.next
    return []


def _attach_shadow(template: LexborNode) -> bool:
    host, attributes = template.parent, template.attributes
    if host is None or not ("shadowrootmode" in attributes or "shadowroot" in attributes):
        return False
    # Inside SVG or MathML, a <template> is an ordinary element.
    if (root := next(iter(template.template_fragments()), None)) is None:
        return False
    light = [node for node in host.iter(include_text=True) if node.mem_id != template.mem_id]
    slotted: dict[str, list[LexborNode]] = {}
    for node in light:
        if not node.is_empty_text_node or "" in slotted:
            slotted.setdefault(node.attributes.get("slot") or "" if node.is_element_node else "", []).append(node)
    for slot in root.css("slot"):
        if nodes := slotted.pop(slot.attributes.get("name") or "", None):
            _replace(slot, nodes)
    for style in root.css("style"):
        # Its rules hold inside the host alone.
        host.attrs["data-shadow-host"] = style.attrs["data-shadow-of"] = str(host.mem_id)
    _replace(template, list(root.iter(include_text=True)))
    for node in light:
        node.decompose(recursive=False)
    return True


def _replace(node: LexborNode, others: list[LexborNode]) -> None:
    for other in others:
        node.insert_before(other)
    node.decompose(recursive=False)
