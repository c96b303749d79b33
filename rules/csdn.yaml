version: 1
name: csdn
match:
  hosts: ["*.blog.csdn.net"]
  paths: ["*/article/details/*"]
  requires: [.blog-content-box]  # Not a bot check or a deleted post.
content: ["#content_views", "#article_content"]
clean: false
keep: [h1.title-article]
remove: [.pre-numbering, .hljs-button, .hide-preCode-box]
unwrap: ['a[href*="so.csdn.net/so/search"]']  # CSDN links keywords to its own search.
metadata:
  title: [h1.title-article]
  author: [.follow-nickName]
  published: [.blog-postTime@data-time, .article-bar-top .time]
tests:
  - url: https://blog.csdn.net/user1/article/details/1
    live: https://blog.csdn.net/weixin_43352501/article/details/120588047
    html: |
      <title>水壶-CSDN博客</title><div class="blog-content-box"><h1 class="title-article">水壶</h1><div class="article-bar-top">
      <a class="follow-nickName" href="/user1">user1</a><span class="time blog-postTime" data-time="2024-01-02 10:00:00">
      最新推荐文章于 2025-05-06 发布</span></div><div id="article_content"><div id="content_views">
      <p><a href="https://so.csdn.net/so/search?q=1">水壶</a>用来烧水。</p></div></div></div><div class="recommend-box">相关推荐</div>
    metadata: {title: 水壶, author: user1, published: 2024-01-02}
    markdown: |
      # 水壶

      水壶用来烧水。
