version: 1
name: github-pull-request
match:
  hosts: [github.com]
  paths: ["/*/*/pull/[0-9]*"]
  requires: [.js-discussion]  # The conversation, not the tabs of commits and files.
content: [.js-discussion]
keep: ["h1:has(.js-issue-title)", .gh-header-meta]
remove: [.js-comment-update, .zeroclipboard-container, .TimelineItem-avatar, .js-discussion include-fragment]
unwrap: [a.user-mention, a.author, .gh-header-meta a]
items:
  - selector: ".timeline-comment, .review-comment"
    author: [.author]
    date: [relative-time]
    body: [.comment-body]
expect: {min_items: 1}
tests:
  - url: https://github.com/example/kettle/pull/13
    live: https://github.com/psf/requests/pull/6655
    html: |
      <title>Stop the hum · Pull Request #13</title><h1><bdi class="js-issue-title">Stop the hum</bdi> <span>#13</span></h1>
      <div class="gh-header-meta">Merged into main</div><div class="js-discussion"><div class="timeline-comment">
      <h3><a class="author" href="/user1">user1</a> commented <relative-time datetime="2024-01-02T10:00:00Z">Jan 2</relative-time>
      </h3><div class="comment-body"><p>Removes the scale.</p></div><form class="js-comment-update">Uh oh!</form></div>
      <div class="review-comment"><a class="author" href="/user2">user2</a><div class="comment-body"><p>Add a test.</p></div></div>
      <div class="TimelineItem"><a class="author" href="/user2">user2</a> merged this.</div></div><div>No milestone</div>
    markdown: |
      # Stop the hum #13

      Merged into main

      ## user1 · 2024-01-02

      Removes the scale.

      ## user2

      Add a test.

      user2 merged this.
