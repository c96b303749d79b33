version: 1
name: reddit
match:
  hosts: [www.reddit.com]
  paths: ["/*/comments/*"]
  requires: [shreddit-post]
content: ["shreddit-post, shreddit-comment"]
remove: ["shreddit-post button", "shreddit-post img[role=presentation]"]
metadata:
  title: [shreddit-post@post-title]
  author: [shreddit-post@author]
  published: [shreddit-post@created-timestamp]
items:
  - selector: shreddit-post
    title: ["[slot=title]"]
    author: ["@author"]
    date: ["@created-timestamp"]
    score: ["@score"]
    fields: {comments: ["@comment-count"]}
    body: ["[slot=text-body]", "[slot=post-media-container]"]
  - selector: shreddit-comment
    author: ["@author"]
    date: ["[slot=commentMeta] time"]
    score: ["@score"]
    body: ["[slot=comment]"]
expect: {min_items: 1}
tests:
  - url: https://www.reddit.com/r/tea/comments/a1/kettle/
    live: https://www.reddit.com/r/technology/comments/1rl4mew/
    html: |
      <title>Kettle hums : r/tea</title><main><shreddit-post post-title="Kettle hums" author="user1" score="5" comment-count="9"
      created-timestamp="2024-01-02T10:00:00.000000+0000"><div slot="credit-bar">Go to tea</div><h1 slot="title">Kettle hums</h1>
      <div slot="text-body"><p>Why?</p><button>Read more</button></div></shreddit-post>
      <shreddit-comment author="user2" score="3"><div slot="comment"><p>Scale.</p></div><div slot="actionRow">Reply</div>
      <shreddit-comment author="user1" score="1"><div slot="comment"><p>It was.</p></div></shreddit-comment></shreddit-comment></main>
    markdown: |
      ## Kettle hums · user1 · 2024-01-02 · score 5 · comments: 9

      Why?

      ## user2 · score 3

      Scale.

      - **user1** · score 1

        It was.
