"""A document's links to more of itself, spelled so that they work through the door that the caller used."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from plainweb.markdown.document import Document
from plainweb.options import as_query, parse_options
from plainweb.service.negotiation import Ask, origin_url, split_query
from plainweb.service.urls import with_parameters


@dataclass(frozen=True)
class Linked(Document):
    ask: Ask = field(default_factory=Ask)

    def link(self, parameters: str, *, without: Iterable[str] = ()) -> str | None:
        link = super().link(parameters, without=without)
        if link and parameters == "ai=0" and (self.ask.door.prefix or self.ask.door.read_call):
            return self.url
        if link and self.ask.door.read_call:
            return self._as_call(link)
        if link and self.ask.form == "json":
            return link.replace("?ai=1&", "?ai=json&").replace("&ai=1&", "&ai=json&")
        return link

    def _as_call(self, link: str) -> str:
        door, values = self.ask.door, dict(split_query(link.partition("?")[2]).values)
        mode, version = values.pop("ai", None), values.pop("ai-version", None)
        arguments = parse_options({name.removeprefix("ai-"): value for name, value in values.items()}).keywords()
        arguments |= {"full": mode == "full" or self.ask.options.full or None, "version": version}
        call = door.outline_call if mode == "outline" and door.outline_call else door.read_call
        given = [
            f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in arguments.items() if value is not None
        ]
        return f"{call}({', '.join([door.same_arguments, *given])})"


def with_links(document: Document, ask: Ask) -> Linked:
    """Its links keep the caller's options, whether those came in the query, in headers or in JSON."""
    given = {name: value for name, value in ask.options.keywords().items() if name != "page"}
    mode = ask.form if ask.form in ("outline", "json") else "full" if ask.options.full else "1"
    address = document.url and ask.door.prefix + with_parameters(origin_url(document.url), as_query(mode, given))
    return Linked(**replace(document, address=address).to_dict(), ask=ask)
