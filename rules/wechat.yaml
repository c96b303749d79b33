version: 1
name: wechat
match:
  hosts: [mp.weixin.qq.com]
  paths: [/s, "/s/*"]
  requires: ["#activity-name"]  # An article, not a bot check, a video or a deleted post.
content: ["#js_content"]
clean: false
keep: ["#activity-name"]
metadata:
  title: ["#activity-name"]
  author: ["#js_name"]
  published: ["#publish_time"]
tests:
  - url: https://mp.weixin.qq.com/s/abc
    live: false
    html: |
      <title></title><div id="js_article"><h1 id="activity-name">水壶</h1><div id="meta_content"><a id="js_name">account1</a></div>
      <div class="rich_media_content" id="js_content" style="visibility: hidden;"><section style="visibility: visible;">
      <p>水壶用来烧水。</p></section></div>
      <div id="js_pc_qr_code">微信扫一扫</div></div>
    metadata: {title: 水壶, author: account1}
    markdown: |
      # 水壶

      水壶用来烧水。
