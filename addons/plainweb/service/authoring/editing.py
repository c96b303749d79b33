"""Changing a rule's selectors in its text, so that its comments and layout stay."""

import json
from dataclasses import fields
from typing import Literal

import yaml

from plainweb.errors import OptionError
from plainweb.rules import Rule

type Action = Literal["content", "remove", "keep"]

_ORDER = [each.name for each in fields(Rule)]
# `remove` beats `keep` and empties `content`, so a selector that stayed in both would undo the pick.
_RIVALS = {"content": ["remove"], "remove": ["content", "keep"], "keep": ["remove"]}


def pick(text: str, action: Action, selector: str, replaces: str | None = None) -> str:
    """A valid rule's text, with `selector` under `action`. New content comes first, and in place of `replaces`."""
    text = text if text.endswith("\n") else text + "\n"
    wanted = _data(text)
    first = action == "content"
    try:
        if selector not in (wanted[action][:1] if first else wanted[action]):
            text = _add(text, action, _quote(selector), first=first)
            wanted[action].insert(0 if first else len(wanted[action]), selector)
        unwanted = [(key, index) for key in _RIVALS[action] for index in _places(wanted[key], selector)]
        unwanted += [(action, index) for index in _places(wanted[action], selector, replaces) if first and index]
        for key, index in reversed(unwanted):
            text = _delete(text, key, index)
            del wanted[key][index]
        if _data(text) == wanted:
            return text
    except yaml.YAMLError:
        pass
    raise OptionError(f"The rule is laid out in a way that a pick cannot edit. Type {selector} under {action}.")


def _places(selectors: list[str], *sought: str | None) -> list[int]:
    return [index for index, each in enumerate(selectors) if each in sought]


def _data(text: str) -> dict[str, list[str]]:
    data = yaml.safe_load(text)
    lists = {key: [value] if isinstance(value := data.get(key), str) else list(value or ()) for key in _RIVALS}
    return {**data, **lists}


def _quote(selector: str) -> str:
    if '"' in selector and selector.isprintable():
        return "'" + selector.replace("'", "''") + "'"
    return json.dumps(selector, ensure_ascii=False)


def _entry(text: str, key: str) -> tuple[yaml.MappingNode, yaml.Node | None, yaml.Node | None]:
    root = yaml.compose(text, yaml.SafeLoader)
    assert isinstance(root, yaml.MappingNode)
    name, value = next((pair for pair in root.value if pair[0].value == key), (None, None))
    return root, name, value


def _add(text: str, key: str, quoted: str, *, first: bool) -> str:
    root, _, value = _entry(text, key)
    if value is None:
        return _add_key(text, root, key, quoted)
    start, end = _span(text, value)
    if isinstance(value, yaml.ScalarNode):
        items = [quoted, _quote(value.value)] if first else [_quote(value.value), quoted]
        return f"{text[:start]}[{', '.join(items)}]{text[end:]}"
    assert isinstance(value, yaml.SequenceNode)
    if not value.value:
        return _insert(text, start + 1, quoted)
    last = _span(text, value.value[-1])[1]
    if value.flow_style and first:
        return _insert(text, value.value[0].start_mark.index, f"{quoted}, ")
    if value.flow_style:
        return _insert(text, last, f", {quoted}")
    place = _above(text, start) if first else text.index("\n", last) + 1
    return _insert(text, place, f"{' ' * value.start_mark.column}- {quoted}\n")


def _add_key(text: str, root: yaml.MappingNode, key: str, quoted: str) -> str:
    if root.flow_style:
        return _insert(text, _span(text, root.value[-1][1])[1], f", {key}: [{quoted}]")
    names = [name for name, _ in root.value]
    earlier = [index for index, name in enumerate(names) if name.value in _ORDER[: _ORDER.index(key)]]
    following = names[max(earlier, default=-1) + 1 :]
    place = _above(text, following[0].start_mark.index) if following else _line_start(text, root.end_mark.index)
    margin = " " * root.start_mark.column
    return _insert(text, place, f"{margin}{key}:\n{margin}  - {quoted}\n")


def _delete(text: str, key: str, index: int) -> str:
    _, name, value = _entry(text, key)
    assert name
    assert value
    if not isinstance(value, yaml.SequenceNode):
        start, end = _span(text, value)
        return f"{text[:start]}[]{text[end:]}"
    start, end = _span(text, value.value[index])
    if value.flow_style:
        return _delete_in_brackets(text, value, start, end)
    line, line_end = _line_start(text, start), text.index("\n", end) + 1
    comment = text[end:line_end].lstrip()
    text = text[:line] + (" " * value.start_mark.column + comment if comment else "") + text[line_end:]
    return text if len(value.value) > 1 else _insert(text, text.index(":", name.end_mark.index) + 1, " []")


def _delete_in_brackets(text: str, items: yaml.Node, start: int, end: int) -> str:
    marks = [token.start_mark for token in yaml.scan(text) if isinstance(token, yaml.FlowEntryToken)]
    commas = [mark.index for mark in marks if mark]
    if after := [comma for comma in commas if end <= comma < items.end_mark.index]:
        return text[:start] + text[end : after[0]] + text[after[0] + 1 :].lstrip(" ")
    if before := [comma for comma in commas if items.start_mark.index < comma < start]:
        return text[: before[-1]] + text[before[-1] + 1 : start].rstrip(" ") + text[end:]
    return text[:start] + text[end:]


def _span(text: str, node: yaml.Node) -> tuple[int, int]:
    """Without the line ends that a folded scalar takes in."""
    start = node.start_mark.index
    return start, start + len(text[start : node.end_mark.index].rstrip())


def _line_start(text: str, index: int) -> int:
    return text.rfind("\n", 0, index) + 1


def _above(text: str, index: int) -> int:
    """The start of the line, or of the comments right above it, which are about it."""
    place = _line_start(text, index)
    while place and text[(previous := _line_start(text, place - 1)) : place].lstrip().startswith("#"):
        place = previous
    return place


def _insert(text: str, place: int, added: str) -> str:
    return text[:place] + added + text[place:]
