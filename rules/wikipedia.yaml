version: 1
name: wikipedia
match:
  hosts: ["*.wikipedia.org"]
  generator: [MediaWiki]  # The portal at www. is not a wiki.
# The heading alone must not count as a match.
content: ["#content:has(#mw-content-text) :is(#firstHeading, #mw-content-text)"]
clean: false  # Lists, infoboxes and references are dense with links, and are content.
remove:
  - .mw-editsection
  - .mw-jump-link
  - .mw-cite-backlink
  - "#toc"
  - .toc
  - .navbox
  - .vertical-navbox
  - .sidebar
  - .navbar
  - .sistersitebox
  - .portalbox
  - .noprint
  - .printfooter
unwrap:
  - a.mw-file-description  # Leads to the file's own page.
  - a.image
  - a.new  # Leads to an edit form.
metadata:
  title: ["#firstHeading"]
