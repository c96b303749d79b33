version: 1
name: github-issue
match:
  hosts: [github.com]
  paths: ["/*/*/issues/[0-9]*"]
  requires: ["[data-testid=issue-title]"]
content: ["[data-testid=issue-viewer-issue-container], .react-issue-comment"]
keep: ["h1:has([data-testid=issue-title])", "[data-testid=issue-metadata-fixed] [data-testid=header-state]"]
remove: [.zeroclipboard-container]
unwrap: [a.user-mention]
metadata:
  title: ["[data-testid=issue-title]"]
items:
  - selector: "[data-testid=issue-viewer-issue-container], .react-issue-comment"
    author: ["[data-testid=issue-body-header-author]", "[data-testid=avatar-link]"]
    date: [relative-time]
    body: [.markdown-body]
expect: {min_items: 1}
tests:
  - url: https://github.com/example/kettle/issues/12
    live: https://github.com/psf/requests/issues/6000
    html: |
      <title>It hums · Issue #12</title><h1><bdi data-testid="issue-title">It hums</bdi> <span>#12</span></h1>
      <div data-testid="issue-metadata-fixed"><span data-testid="header-state">Open</span></div>
      <div data-testid="issue-viewer-issue-container"><a data-testid="issue-body-header-author" href="/user1">user1</a> opened
      <relative-time datetime="2024-01-02T10:00:00Z">on Jan 2</relative-time><div class="markdown-body"><p>Why?</p></div></div>
      <div class="react-issue-comment"><a data-testid="avatar-link" href="/user2">user2</a> commented
      <div class="markdown-body"><p>Scale.</p></div></div><div>No milestone</div>
    markdown: |
      # It hums #12

      Open

      ## user1 · 2024-01-02

      Why?

      ## user2

      Scale.
