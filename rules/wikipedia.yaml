version: 1
name: wikipedia
extends: mediawiki
match:
  hosts: ["*.wikipedia.org"]
  generator: [MediaWiki]  # The portal at www. is not a wiki.
remove:
  - .toc
  - .vertical-navbox
  - .sidebar
  - .navbar
  - .sistersitebox
  - .portalbox
  - .noprint
  # Citations, which ai=full has. Notes that explain stay as footnotes.
  - ol.references:not([data-mw-group]) > li:has(cite, .citation, a.external, a[href*="#CITEREF"])
tests:
  - url: https://de.m.wikipedia.org/wiki/Kettle
    live: https://en.wikipedia.org/wiki/List_of_programming_languages
    html: |
      <title>Kettle - Wikipedia</title><meta name="generator" content="MediaWiki 1.46.0">
      <main id="content"><header><h1 id="firstHeading"><span>Kettle</span></h1><label>12 languages</label></header>
      <div id="bodyContent"><div id="siteSub">From Wikipedia</div><div id="mw-content-text"><div class="mw-parser-output">
      <table class="sidebar"><tr><td>Part of a series</td></tr></table>
      <p>A kettle has a <a class="new" href="/w/index.php?title=Spout&amp;redlink=1">spout</a>.</p>
      <div class="mw-heading"><h2 id="Use">Use</h2><span class="mw-editsection">[<a href="/edit">edit</a>]</span></div>
      <p>It boils water.<sup class="reference"><a href="#cite_note-1">[a]</a></sup><sup class="reference"><a
      href="#cite_note-2">[1]</a></sup></p><ol class="references" data-mw-group="lower-alpha"><li id="cite_note-1">
      <span class="reference-text">At sea level.</span></li></ol><ol class="references"><li id="cite_note-2">
      <span class="reference-text"><cite class="citation">A Book of Kettles.</cite></span></li></ol>
      <div class="navbox">Kitchen tools</div></div><div class="printfooter">Retrieved</div></div>
      <div id="catlinks">Categories</div></div></main>
    metadata: {title: Kettle}
    markdown: |
      # Kettle

      A kettle has a spout.

      ## Use

      It boils water.[^1]

      [^1]: At sea level.
