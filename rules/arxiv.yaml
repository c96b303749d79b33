version: 1
name: arxiv
match:
  hosts: [arxiv.org, www.arxiv.org, export.arxiv.org]
  paths: ["/abs/*"]
  requires: ["#abs"]
content: ["#abs"]
clean: false
remove: [h1 .descriptor, .abstract .descriptor, .button-and-tooltip]
unwrap: [.authors a]
rename: {blockquote.abstract: p}
metadata:
  title: ["meta[name=citation_title]"]
  published: ["meta[name=citation_date]"]
expect: {selectors: ["#abs .abstract"]}
tests:
  - url: https://arxiv.org/abs/2401.00001
    live: https://arxiv.org/abs/1706.03762
    html: |
      <title>[2401.00001] Why kettles hum</title><meta name="citation_title" content="Why kettles hum"><h1>Physics</h1>
      <div id="abs"><h1 class="title"><span class="descriptor">Title:</span>Why kettles hum</h1><div class="authors">
      <span class="descriptor">Authors:</span> <a href="/a/1">author1</a>, <a href="/a/2">author2</a></div>
      <a class="mobile-submission-download" href="/pdf/2401.00001">View PDF</a><blockquote class="abstract">
      <span class="descriptor">Abstract:</span>Bubbles collapse.</blockquote></div><div id="labstabs">Bibliographic Tools</div>
    metadata: {title: Why kettles hum}
    markdown: |
      # Why kettles hum

      Authors: author1, author2

      [View PDF](https://arxiv.org/pdf/2401.00001)

      Bubbles collapse.
