"""A page as the object that `POST /rewrite` and `ai=json` give. These models also describe it in OpenAPI."""

import json
from typing import Any

from pydantic import BaseModel, Field

from plainweb.markdown import views
from plainweb.markdown.document import Document

# The schema.org property for each key of the metadata whose value it takes as it is.
_PROPERTIES = {
    "description": "description",
    "published": "datePublished",
    "modified": "dateModified",
    "language": "inLanguage",
    "tags": "keywords",
}


class Heading(BaseModel):
    id: str = Field(description="What the option `section` takes")
    title: str
    level: int
    tokens: int = Field(description="Of the section with its subsections")


class Chunk(BaseModel):
    text: str
    heading_path: list[str]
    tokens: int


class Rewritten(BaseModel):
    url: str = Field(description="The page's address, after redirects")
    title: str
    markdown: str = Field(description="With its front matter, and with `section`, `q` and `page` applied")
    jsonld: dict[str, Any] = Field(description="schema.org, always with `headline`, `url` and `text`")
    char_count: int = Field(description="Of `markdown`")
    metadata: dict[str, Any]
    tokens: int = Field(description="Of `markdown`")
    outline: list[Heading] = Field(description="Of the whole page")
    chunks: list[Chunk] | None = Field(None, description="Of the whole page, or of what `section` and `q` choose")
    page: str | None = Field(None, description="Such as `1 of 3`, when paged")
    next: str | None = Field(None, description="What gets the next page")


def as_json(shown: Document, whole: Document, chunks: list[dict[str, Any]] | None) -> bytes:
    markdown = shown.markdown
    described = Rewritten(
        url=shown.url or "",
        title=shown.title or "",
        markdown=markdown,
        jsonld=_linked_data(shown),
        char_count=len(markdown),
        metadata={name: value for name, value in shown.metadata.items() if name != "options"},
        tokens=shown.tokens,
        outline=[Heading(**heading) for heading in views.outline(whole)],
        chunks=None if chunks is None else [Chunk(**chunk) for chunk in chunks],
        page=shown.page,
        next=shown.next,
    )
    return json.dumps(described.model_dump(exclude_none=True), ensure_ascii=False).encode(errors="replace")


def _linked_data(document: Document) -> dict[str, Any]:
    metadata = document.metadata
    is_article = any(name.lower().endswith(("article", "posting")) for name in metadata.get("types", ()))
    named = {"author": ("author", "Person"), "site": ("publisher", "Organization")}
    return {
        "@context": "https://schema.org",
        "@type": "Article" if is_article else "WebPage",
        "headline": document.title or document.url or "",
        "url": document.url or "",
        **{name: metadata[key] for key, name in _PROPERTIES.items() if key in metadata},
        **{name: {"@type": kind, "name": metadata[key]} for key, (name, kind) in named.items() if key in metadata},
        "text": document.body,
    }
