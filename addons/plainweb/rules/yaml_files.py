"""Reading the YAML that people write: rule files and the config."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

_ADVICE = "indent with spaces, close brackets, and quote values that start with * or ! or #, in single quotes"
# What comes along when YAML is copied from a web page or a chat. It is sought only in a file that has failed.
_PASTED = {
    r"^[ -]*\xa0|^[ -]*[\w-]+:(?:\xa0|.*[:,]\xa0)": "a no-break space stands for a space: type it again",
    r"^```": "this is a Markdown fence: remove it",
}


class YamlError(Exception):
    """Its message never quotes the file, which may hold a token."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(line, message)
        self.line, self.message = line, message


class _Loader(yaml.SafeLoader):
    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        try:
            return super().construct_object(node, deep)
        except (ValueError, LookupError, AttributeError, TypeError, OverflowError):
            # PyYAML trusts a value to fit its type, which `2024-13-45` and `!!bool maybe` do not.
            raise YamlError(node.start_mark.line + 1, "a value cannot be read: put it in single quotes") from None


def read_yaml(source: bytes) -> tuple[yaml.Node | None, Any]:
    """The nodes, which know their lines, and the value. Raises YamlError."""
    try:
        # Given bytes, PyYAML reads the byte order mark of UTF-8 and UTF-16 itself.
        loader = _Loader(source)
    except yaml.reader.ReaderError as error:
        line = 1 if error.encoding == "unicode" else source.count(b"\n", 0, error.position) + 1
        raise YamlError(line, "not readable as text: save the file as UTF-8") from None
    text = loader.buffer
    try:
        root = loader.get_single_node()
        if root is None:
            return None, None
        if "\xa0" in text and _is_misread(root) and (pasted := _pasted(text)):
            raise pasted
        # Constructing changes the nodes of a mapping that merges another, so it gets nodes of its own.
        return root, _Loader(source).get_single_data() if "<<" in text else loader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        reason = re.sub(
            r"(alias|anchor|tag|handle) '.*", r"\1", ", ".join(filter(None, (error.context, error.problem)))
        )
        raise _pasted(text) or YamlError(mark.line + 1 if mark else 1, f"not YAML ({reason}): {_ADVICE}") from None
    except (ValueError, OverflowError):
        raise YamlError(loader.line + 1, "an escape cannot be read: put the value in single quotes") from None
    except RecursionError:
        raise YamlError(loader.line + 1, "the values nest too deeply: close their brackets") from None


def nodes_under(root: yaml.Node) -> Iterator[yaml.Node]:
    """Itself and every value in it. One that an alias repeats comes once."""
    stack, visited = [root], set()
    while stack:
        if id(node := stack.pop()) not in visited:
            visited.add(id(node))
            yield node
            if isinstance(node, yaml.CollectionNode):
                stack += [value for _, value in node.value] if isinstance(node, yaml.MappingNode) else node.value


def keys_in(node: yaml.Node) -> list[yaml.ScalarNode]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return [key for key, _ in pairs if isinstance(key, yaml.ScalarNode)]


def repeated_keys(node: yaml.Node) -> Iterator[tuple[int, str]]:
    """A line and a message for each. YAML would silently keep the last."""
    seen = set()
    for key in keys_in(node):
        if key.value in seen:
            yield key.start_mark.line + 1, f"the key {key.value!r} is given twice: merge the two"
        seen.add(key.value)


def _is_misread(root: yaml.Node) -> bool:
    """A no-break space is a letter to YAML, so it joins a key, or turns a whole file into one text."""
    keys = (key.value for node in nodes_under(root) for key in keys_in(node) if not key.style)
    return isinstance(root, yaml.ScalarNode) or any(key.startswith("\xa0") or ":\xa0" in key for key in keys)


def _pasted(text: str) -> YamlError | None:
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        for pattern, message in _PASTED.items():
            if re.match(pattern, line):
                return YamlError(number, message)
    return None
