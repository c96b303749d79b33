version: 1
name: discuz
match:
  generator: [Discuz! X]
  requires: [body.pg_viewthread table.plhin]
content: ["#postlist table.plhin"]
keep: [h1.ts, .pgs a.nxt]
remove: [.aimg_tip, .pstatus, .modact, .attach_nopermission]
items:
  - selector: "#postlist table.plhin"
    author: [.authi a.xw1]
    date: ["em[id^=authorposton] span@title", "em[id^=authorposton]"]
    body: [.pcb]
expect: {min_items: 1}
tests:
  - url: https://bbs.example.org/forum.php?mod=viewthread&tid=12
    live: https://csolbbs.tiancity.com/forum.php?mod=viewthread&tid=38672
    html: |
      <title>水壶有响声</title><meta name="generator" content="Discuz! X3.4"><body class="pg_viewthread"><div id="postlist">
      <h1 class="ts">水壶有响声</h1><table class="plhin"><tr><td class="pls"><div class="authi"><a class="xw1">user1</a></div>
      <p>新手上路</p></td><td class="plc"><div class="authi"><em id="authorposton1">发表于 2024-1-2 10:00:00</em>
      <a>只看该作者</a></div><div class="pcb"><table><tr><td class="t_f">为什么会响？</td></tr></table></div></td></tr></table></div>
    markdown: |
      # 水壶有响声

      ## user1 · 2024-01-02

      为什么会响？
