version: 1
name: mediawiki
match:
  generator: [MediaWiki]
content: ["#mw-content-text"]
clean: false  # Lists, infoboxes and references are dense with links, and are content.
keep: ["#firstHeading"]
remove:
  - .mw-editsection
  - .mw-jump-link
  - .mw-cite-backlink
  - .mw-pt-languages
  - "#toc"
  - .navbox
  - .printfooter
unwrap:
  - a.mw-file-description  # Leads to the file's own page.
  - a.image
  - a.new  # Leads to an edit form.
metadata:
  title: ["#firstHeading"]
tests:
  - url: https://wiki.example.org/wiki/Kettle
    live: https://wiki.archlinux.org/title/Sudo
    html: |
      <title>Kettle - Wiki</title><meta name="generator" content="MediaWiki 1.39.17"><h1 id="firstHeading">Kettle</h1>
      <div id="siteSub">From the wiki</div><div id="mw-content-text"><div id="toc">Contents</div>
      <h2>Use<span class="mw-editsection">[edit]</span></h2><p>It has a <a class="new" href="/?redlink=1">spout</a>.</p>
      <div class="printfooter">Retrieved</div></div>
    markdown: |
      # Kettle

      ## Use

      It has a spout.
