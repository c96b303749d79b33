version: 1
name: github-gist
match:
  hosts: [gist.github.com]
  requires: [".gist-content .js-gist-file-update-container"]
content: [".gist-content .file, .timeline-comment"]
clean: false
keep: ["[itemprop=about]"]
remove: [.file-actions, .markdown-body a.anchor, .zeroclipboard-container, .js-comment-update]
unwrap: [.file-info a, a.user-mention]
rename: {.file-info: h1}
items:
  - selector: .timeline-comment
    author: [a.author]
    date: [relative-time]
    body: [.comment-body]
tests:
  - url: https://gist.github.com/user1/0a1b
    live: https://gist.github.com/hackermondev/5e2cdc32849405fff6b46957747a2d28
    html: |
      <title>kettle.md</title><div class="gist-content"><div>Embed</div><div class="js-gist-file-update-container"><div class="file">
      <div class="file-actions"><a href="/raw">Raw</a></div><div class="file-info"><a href="#f">kettle.md</a></div>
      <article class="markdown-body"><p>It boils water.</p></article></div></div><div class="timeline-comment">
      <a class="author" href="/user2">user2</a> commented <relative-time datetime="2024-01-02T10:00:00Z">Jan 2</relative-time>
      <div class="comment-body"><p>Mine hums.</p></div></div></div>
    markdown: |
      # kettle.md

      It boils water.

      ## user2 · 2024-01-02

      Mine hums.
