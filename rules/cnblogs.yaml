version: 1
name: cnblogs
match:
  hosts: [www.cnblogs.com]
  requires: ["#cb_post_title_url"]  # A post. Each blog has its own theme, but all share these ids.
content: ["#cnblogs_post_body"]
clean: false
keep: ["#cb_post_title_url"]
remove: [.cnblogs_code_toolbar, .cnblogs_code_collapse, .code_img_closed, .code_img_opened]
rename: {"#cb_post_title_url": h1}
metadata:
  title: ["#cb_post_title_url"]
  author: ["#post-date + a"]
  published: ["#post-date"]
tests:
  - url: https://www.cnblogs.com/user1/p/1.html
    live: https://www.cnblogs.com/jadeboy/p/8340190.html
    html: |
      <title>水壶 - user1 - 博客园</title><h1>博客</h1><div class="postTitle"><a id="cb_post_title_url" href="/user1/p/1.html">水壶</a>
      </div><div id="cnblogs_post_body"><p>水壶用来烧水。</p></div><div id="MySignature">欢迎转载</div><div class="postDesc">posted @
      <span id="post-date">2024-01-02 10:00</span> <a href="/user1/">user1</a> 阅读(3)</div>
    metadata: {title: 水壶, author: user1, published: 2024-01-02}
    markdown: |
      # 水壶

      水壶用来烧水。
