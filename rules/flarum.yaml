version: 1
name: flarum
match:
  selector: ['head link[href*="assets/forum"]']
  paths: ["*/d/*"]
  requires: ["#flarum-content article"]
content: ["#flarum-content"]
unwrap: [a.PostMention, a.UserMention]
items:
  - selector: "#flarum-content article:has(.Post-body)"
    author: [.PostUser-name]
    body: [.Post-body]
expect: {min_items: 1}
tests:
  - url: https://forum.example.org/d/12-kettle-hums
    live: https://discuss.flarum.org/d/2068-types-of-threads-flarum-as-a-discussion-engine
    html: |
      <title>Kettle hums</title><link rel="stylesheet" href="/assets/forum.css?v=1"><main><div>Loading...</div>
      <noscript><div class="Alert">This site is best viewed with JavaScript.</div></noscript>
      <noscript id="flarum-content"><div class="container"><h1>Kettle hums</h1><div><article><div class="PostUser">
      <h3 class="PostUser-name">user1</h3></div><div class="Post-body"><p>Why does it hum?</p></div></article></div>
      <a href="?page=2">Next Page »</a></div></noscript></main>
    markdown: |
      # Kettle hums

      ## user1

      Why does it hum?

      [Next Page »](https://forum.example.org/d/12-kettle-hums?page=2)
