version: 1
name: hacker-news
match:
  hosts: [news.ycombinator.com]
  requires: [tr.athing]
content: [".fatitem, tr.athing"]
keep: [a.morelink]
remove: [.fatitem form, .reply, .votelinks]
items:
  - selector: "tr.athing:has(.titleline)"
    style: list
    siblings: 1
    title: [.titleline]
    author: [.hnuser]
    date: [.age]  # A listing is of one day or so, where hours say more than the date.
    score: [.score]
    body: ['.subline > a[href^="item?"]']
  - selector: .fatitem tr.athing:has(.titleline)
    siblings: 1
    title: [.titleline > a]
    author: [.hnuser]
    date: [.age@title]
    score: [.score]
    body: []
  - selector: "tr.athing:has(.comhead .age)"
    author: [.hnuser]
    date: [.age@title]
    depth: [td.ind@indent, td.ind img@width]
    body: [.comment, .onstory a]
expect: {min_items: 1}
tests:
  - url: https://news.ycombinator.com/news
    live: https://news.ycombinator.com/news
    html: |
      <title>Hacker News</title><table id="hnmain"><tr><td><a href="newest">new</a></td></tr><tr><td><table>
      <tr class="athing submission"><td><span class="rank">1.</span></td><td><span class="titleline">
      <a href="https://example.org/k">Why kettles hum</a><span class="sitebit comhead"> (example.org)</span></span></td></tr>
      <tr><td class="subtext"><span class="subline"><span class="score">5 points</span> by <a class="hnuser">user1</a>
      <span class="age" title="2024-01-02T10:00:00 1704189600"><a href="item?id=1">1 hour ago</a></span> |
      <a href="hide?id=1">hide</a> | <a href="item?id=1">2 comments</a></span></td></tr>
      <tr><td><a class="morelink" href="?p=2">More</a></td></tr></table></td></tr></table>
    markdown: |
      - [Why kettles hum (example.org)](https://example.org/k) · user1 · 1 hour ago · 5 points

        [2 comments](https://news.ycombinator.com/item?id=1)

      [More](https://news.ycombinator.com/news?p=2)
  - url: https://news.ycombinator.com/item?id=1
    live: https://news.ycombinator.com/item?id=8863
    html: |
      <title>Ask HN: Why do kettles hum?</title><table class="fatitem"><tr class="athing submission"><td>
      <span class="titleline"><a href="item?id=1">Ask HN: Why do kettles hum?</a></span></td></tr><tr><td class="subtext">
      <span class="score">5 points</span> <a class="hnuser">user1</a> <a href="hide?id=1">hide</a></td></tr>
      <tr><td></td><td><div class="toptext">Mine does.</div></td></tr><tr><td></td><td><form>add comment</form></td></tr></table>
      <table class="comment-tree"><tr class="athing comtr"><td><table><tr><td class="ind" indent="0"></td><td class="default">
      <span class="comhead"><a class="hnuser">user2</a> <span class="age" title="2024-01-02T11:00:00">now</span> | next</span>
      <div class="comment"><div class="commtext">Scale.</div><div class="reply">reply</div></div></td></tr></table></td></tr>
      <tr class="athing comtr"><td><table><tr><td class="ind" indent="1"></td><td class="default"><span class="comhead">
      <a class="hnuser">user1</a> <span class="age" title="2024-01-03T11:00:00">now</span></span>
      <div class="comment"><div class="commtext">It was.</div></div></td></tr></table></td></tr></table>
    markdown: |
      ## [Ask HN: Why do kettles hum?](https://news.ycombinator.com/item?id=1) · user1 · 5 points

      Mine does.

      ## user2 · 2024-01-02

      Scale.

      - **user1** · 2024-01-03

        It was.
