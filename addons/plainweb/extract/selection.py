"""Choose the main content."""

from plainweb.extract.page import Page


def select_content(page: Page) -> None:
    if page.marks.content or not page.boxes:
        return
    mains = [box for box in page.boxes if box.tag == "main" or box.attributes.get("role") == "main"]
    main = max(mains or page.boxes[:1], key=lambda box: box.end - box.start)
    dropped = page.leaves[: main.start] + page.leaves[main.end :]
    for box in page.boxes:
        if box.tag in ("nav", "footer", "aside"):
            dropped += page.leaves[box.start : box.end]
    for leaf in dropped:
        if not leaf.kept:
            leaf.dropped = "outside the main content"
