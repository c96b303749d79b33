version: 1
name: nodebb
match:
  selector: ['head link[href*="/assets/client"]']
  requires: ["body.page-topic [component=topic]"]
content: ["[component=post]"]
keep: ['h1[component="post/header"]', "[component=pagination] .next:not(.disabled) a"]
unwrap: [a.plugin-mentions-user]
items:
  - selector: "[component=post]"
    author: ["@data-username", "[itemprop=author] meta[itemprop=name]", "a[itemprop=author]"]
    date: ["meta[itemprop=datePublished]", .timeago@title]
    score: ['[component="post/vote-count"]']
    body: ['[component="post/content"]']
expect: {min_items: 1, selectors: ['[component="post/content"]']}
tests:
  - url: https://forum.example.org/topic/12/kettle-hums
    live: https://community.nodebb.org/topic/18427/rc1-of-nodebb-v4
    html: |
      <title>Kettle hums</title><link rel="stylesheet" href="/assets/client.css?v=1"><body class="page-topic">
      <h1 component="post/header">Kettle hums</h1><ul component="topic"><li component="post" data-username="user1">
      <meta itemprop="datePublished" content="2024-01-02T10:00:00Z"><span>Offline</span>
      <div component="post/content"><p>Why does it hum?</p></div><a component="post/vote-count">4</a><a>1 Reply</a></li></ul>
    markdown: |
      # Kettle hums

      ## user1 · 2024-01-02 · score 4

      Why does it hum?
