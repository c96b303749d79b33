version: 1
name: old-reddit
match:
  hosts: [old.reddit.com]
  requires: ["#siteTable > .thing:is(.link, .comment)"]
content: ["#siteTable, .nestedlisting"]
keep: [.morecomments, .deepthread a]
remove: [.thing.promoted, .nav-buttons .rand-button]
items:
  - selector: .thing.link
    style: list
    title: [a.title]
    author: ["@data-author", .tagline .author]
    date: [.tagline time]
    score: ["@data-score"]
    body: [.buttons a.comments]
  - selector: .comments-page .thing.link
    title: [a.title]
    author: ["@data-author", .tagline .author]
    date: [.tagline time]
    score: ["@data-score"]
    body: [.usertext-body .md]
  - selector: .thing.comment
    title: [.parent a.title]
    author: ["@data-author", .tagline .author]
    date: [.tagline time]
    score: [.score.unvoted@title]
    body: [.usertext-body .md]
expect: {min_items: 1}
tests:
  - url: https://old.reddit.com/r/tea/comments/a1/kettle/
    live: https://old.reddit.com/r/science/comments/1rku5x9/
    html: |
      <title>Kettle hums : tea</title><body class="comments-page"><div class="side">Rules</div><div id="siteTable">
      <div class="thing link" data-author="user1" data-score="5"><a class="title" href="/r/tea/comments/a1/">Kettle hums</a>
      <div class="usertext-body"><div class="md"><p>Why?</p></div></div><ul class="buttons"><li>share</li></ul></div></div>
      <div class="nestedlisting"><div class="thing comment" data-author="user2"><p class="tagline">
      <span class="score unvoted" title="3">3 points</span><time datetime="2024-01-02T10:00:00+00:00">now</time></p>
      <div class="usertext-body"><div class="md"><p>Scale.</p></div></div><div class="child">
      <div class="thing comment" data-author="user1"><div class="usertext-body"><div class="md"><p>It was.</p></div></div></div>
      <div class="thing morechildren"><span class="morecomments">load more comments (2 replies)</span></div></div></div></div>
    markdown: |
      ## [Kettle hums](https://old.reddit.com/r/tea/comments/a1/) · user1 · score 5

      Why?

      ## user2 · 2024-01-02 · score 3

      Scale.

      - **user1**

        It was.

      load more comments (2 replies)
  - url: https://old.reddit.com/r/tea/
    live: https://old.reddit.com/r/science/
    html: |
      <title>tea</title><body class="listing-page"><div id="siteTable"><div class="thing link" data-author="user1" data-score="5">
      <a class="title" href="https://example.org/k">Kettle hums</a><ul class="buttons">
      <li><a class="comments" href="/r/tea/comments/a1/">2 comments</a></li><li>share</li></ul></div></div>
    markdown: |
      - [Kettle hums](https://example.org/k) · user1 · score 5

        [2 comments](https://old.reddit.com/r/tea/comments/a1/)
