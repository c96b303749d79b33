version: 1
name: github-readme
match:
  hosts: [github.com]
  requires: [.repository-content article.markdown-body]  # Also a folder's README, and any Markdown file.
content: ["tr.react-directory-row, article.markdown-body"]
clean: false
remove: [.markdown-body a.anchor, .zeroclipboard-container]
unwrap: ['.markdown-body a[target=_blank]:has(> img)']  # GitHub links each image to itself.
items:
  - selector: tr.react-directory-row
    style: list
    title: [.react-directory-filename-column a]
    body: []
tests:
  - url: https://github.com/example/kettle
    live: https://github.com/psf/requests
    html: |
      <title>example/kettle</title><nav>Issues</nav><div class="repository-content"><table><tr class="react-directory-row"><td>
      <div class="react-directory-filename-column"><a href="/example/kettle/tree/main/src">src</a></div></td><td>Fix a leak</td>
      </tr></table><article class="markdown-body"><div class="markdown-heading"><h1>Kettle</h1><a class="anchor" href="#k">#</a>
      </div><p>It boils water.</p></article><div>5 stars</div></div>
    markdown: |
      - [src](https://github.com/example/kettle/tree/main/src)

      # Kettle

      It boils water.
