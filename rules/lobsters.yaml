version: 1
name: lobsters
match:
  hosts: [lobste.rs]
  paths: ["/s/*"]
  requires: [li.story]
content: ["li.story, .story_content, ol.comments"]
remove: [.comment_form_container]
rename: {.comment_text: div}  # The site marks each comment as a heading.
items:
  - selector: li.story
    title: [.link a]
    author: [.u-author]
    date: [.byline time]
    score: [.voters .upvoter]
    body: []
  - selector: "li.comments_subtree:has(> .comment .comment_text)"
    author: ['.byline a[href^="/~"]']
    date: [.byline time]
    score: [.voters .upvoter@title]
    body: [.comment_text]
expect: {min_items: 1}
tests:
  - url: https://lobste.rs/s/abc123/kettle
    live: https://lobste.rs/s/dwip3v/rust_project_goals_for_2024
    html: |
      <title>Why kettles hum | Lobsters</title><ol class="stories"><li class="story"><div class="voters"><a class="upvoter">5</a>
      </div><span class="link"><a href="https://example.org/k">Why kettles hum</a></span><div class="byline">via
      <a class="u-author" href="/~user1">user1</a> | caches</div></li></ol><ol class="comments"><li class="comments_subtree">
      <div class="comment"><div class="voters"><a class="upvoter" title="3">3</a></div><div class="byline">
      <a href="/~user2">user2</a><time datetime="2024-01-02 10:00:00">now</time></div>
      <div class="comment_text" role="heading" aria-level="3"><p>Scale.</p></div></div><ol class="comments">
      <li class="comments_subtree"><div class="comment"><div class="byline"><a href="/~user1">user1</a></div>
      <div class="comment_text"><p>It was.</p></div></div></li></ol></li></ol>
    markdown: |
      ## [Why kettles hum](https://example.org/k) · user1 · score 5

      ## user2 · 2024-01-02 · score 3

      Scale.

      - **user1**

        It was.
