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
tests:
  - url: https://de.m.wikipedia.org/wiki/Kettle
    live: https://en.wikipedia.org/wiki/List_of_programming_languages
    html: |
      <title>Kettle - Wikipedia</title><meta name="generator" content="MediaWiki 1.46.0">
      <main id="content"><header><h1 id="firstHeading"><span>Kettle</span></h1><label>12 languages</label></header>
      <div id="bodyContent"><div id="siteSub">From Wikipedia</div><div id="mw-content-text"><div class="mw-parser-output">
      <p>A kettle has a <a class="new" href="/w/index.php?title=Spout&amp;redlink=1">spout</a>.</p>
      <div class="mw-heading"><h2 id="Use">Use</h2><span class="mw-editsection">[<a href="/edit">edit</a>]</span></div>
      <p>It boils water.</p><div class="navbox">Kitchen tools</div></div><div class="printfooter">Retrieved</div></div>
      <div id="catlinks">Categories</div></div></main>
    metadata: {title: Kettle}
    markdown: |
      # Kettle

      A kettle has a spout.

      ## Use

      It boils water.
