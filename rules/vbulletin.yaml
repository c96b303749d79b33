version: 1
name: vbulletin
match:
  generator: [vBulletin 3, vBulletin 5]
  requires: ["#posts .bigusername", .conversation-thread-view .b-post]
content: ["#posts :is(table, div)[id^=post]:has(.bigusername):has([id^=post_message_])", li.b-post]
keep: [".pagenav a[rel=next]"]
items:
  - selector: "#posts :is(table, div)[id^=post]:has(.bigusername):has([id^=post_message_])"
    author: [.bigusername]
    date: [":is(td.thead, .thead .tcell):first-child"]
    body: ["[id^=post_message_]", "[id^=td_post_] fieldset"]
  - selector: li.b-post
    author: [.b-userinfo .author]
    date: [.b-post__timestamp time]
    body: [.js-post__content-text, .b-post-attachments]
expect: {min_items: 1}
tests:
  - url: https://forum.example.org/showthread.php?t=12
    live: https://forum.doom9.org/showthread.php?t=186269
    html: |
      <title>Kettle hums</title><meta name="generator" content="vBulletin 3.8.11"><div id="posts"><table id="post1">
      <tr><td class="thead">2nd January 2024, 10:00</td><td class="thead">#1</td></tr><tr><td><div id="postmenu_1">
      <a class="bigusername" href="/u1">user1</a></div><div>Posts: 2</div></td><td id="td_post_1">
      <div id="post_message_1">Why does it hum?</div><div>Tea first</div></td></tr></table></div>
    markdown: |
      ## user1 · 2024-01-02

      Why does it hum?
  - url: https://forum.example.org/forum/help/12-kettle-hums
    live: false
    html: |
      <title>Kettle hums</title><meta name="generator" content="vBulletin 5.6.3"><div class="conversation-thread-view"><ul>
      <li class="b-post"><div class="b-userinfo"><div class="author">user1</div><div>Posts: 2</div></div>
      <div class="b-post__timestamp"><time datetime="2024-01-02T10:00:00">Jan 2</time></div>
      <div class="js-post__content-text">Why does it hum?</div><div class="post-signature">Tea first</div></li></ul></div>
    markdown: |
      ## user1 · 2024-01-02

      Why does it hum?
