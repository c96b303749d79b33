version: 1
name: phpbb
match:
  selector: ['head link[href*="styles/"][href*="/theme/"]', 'head link[href*="style.php?"]']
  requires: ["body#phpbb.section-viewtopic .postbody"]
content: [".post:has(.postbody)"]
keep:
  - h2.topic-title
  - "#page-body > h2"
  - .topic_poll
  - .bar-bottom .pagination a[rel=next]
remove: [".codebox > p", ".codebox > dt", blockquote cite .responsive-hide]
unwrap: [h2.topic-title a, "#page-body > h2 a", blockquote cite a]
rename: {"h2.topic-title, #page-body > h2": h1}
items:
  - selector: ".post:has(.postbody)"
    author: [".postprofile dt :is(.username, .username-coloured)", p.author strong]
    date: [p.author time, p.author]
    body: [.content, .attachbox]
expect: {min_items: 1, selectors: [.postbody .content]}
tests:
  - url: https://forum.example.org/viewtopic.php?t=12
    live: https://forums.raspberrypi.com/viewtopic.php?t=361697
    html: |
      <title>Kettle hums</title><link rel="stylesheet" href="./styles/prosilver/theme/stylesheet.css">
      <body id="phpbb" class="section-viewtopic"><h2 class="topic-title"><a href="?t=12">Kettle hums</a></h2>
      <div class="post"><dl class="postprofile"><dt><a class="username" href="/u1">user1</a></dt><dd>Posts: 2</dd></dl>
      <div class="postbody"><h3>Kettle hums</h3><p class="author"><a href="#p1">Tue Jan 02, 2024 10:00 am</a></p>
      <div class="content">It logs this:<div class="codebox"><p>Code: <a href="#">Select all</a></p>
      <pre><code>hum=1</code></pre></div></div><div class="signature">Tea first</div></div></div>
      <div class="post"><div class="postbody"><p class="author">by <strong><a href="/u2">user2</a></strong> »
      <time datetime="2024-01-03T10:00:00+00:00">Wed</time></p><div class="content">Scale.</div></div></div>
    markdown: |
      # Kettle hums

      ## user1 · 2024-01-02

      It logs this:

      ```
      hum=1
      ```

      ## user2 · 2024-01-03

      Scale.
