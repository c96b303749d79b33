version: 1
name: discourse
match:
  generator: [Discourse]
  requires: ["#topic-title"]  # A topic as it is sent to readers without JavaScript.
content: [.crawler-post]
keep: ["#topic-title h1"]
remove:
  - .lightbox .meta  # An upload's file name and size.
  - .onebox .thumbnail
  - .onebox.allowlistedgeneric:has(h3 a) :is(header, p)  # A link's preview keeps its title.
  - .crawler-linkback-list
unwrap: ["#topic-title h1 a", a.lightbox, a.mention]
rename: {.onebox h3: p}
metadata:
  title: ["#topic-title h1"]
items:
  - selector: ".crawler-post:has(.post)"
    author: [".creator [itemprop=name]"]
    date: [.crawler-post-infos time]
    score: [.post-likes]
    flags: {accepted: "[itemprop~=acceptedAnswer]"}
    body: [.post]
expect: {min_items: 1}
tests:
  - url: https://forum.example.org/t/kettle-hums/12
    live: https://users.rust-lang.org/t/welcome-to-the-rust-programming-language-users-forum/2
    html: |
      <title>Kettle hums - Help</title><meta name="generator" content="Discourse 3.5.0"><body><noscript>
      <div id="main-outlet"><div id="topic-title"><h1><a href="/t/kettle-hums/12">Kettle hums</a></h1></div>
      <div class="topic-body crawler-post"><div class="crawler-post-meta"><span class="creator"><a href="/u/user1">
      <span itemprop="name">user1</span></a></span><span class="crawler-post-infos">
      <time datetime="2024-01-02T10:00:00Z">January 2</time><span itemprop="position">1</span></span></div>
      <div class="post"><p>Why does it hum?</p></div><span class="post-likes"></span></div>
      <div class="topic-body crawler-post" itemprop="acceptedAnswer"><span class="creator"><span itemprop="name">user2</span>
      </span><div class="post"><p>Scale, <a class="mention" href="/u/user1">@user1</a>.</p></div>
      <span class="post-likes">3 Likes</span></div>
      <div class="topic-body crawler-post" role="navigation"><a rel="next" href="/t/kettle-hums/12?page=2">next page</a></div>
      <div id="related-topics"><h3>Related topics</h3></div></div></noscript>
    markdown: |
      # Kettle hums

      ## user1 · 2024-01-02

      Why does it hum?

      ## user2 · 3 Likes · accepted

      Scale, @user1.

      [next page](https://forum.example.org/t/kettle-hums/12?page=2)
