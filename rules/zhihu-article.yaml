version: 1
name: zhihu-article
match:
  hosts: [zhuanlan.zhihu.com]
  paths: ["/p/*"]
  requires: [.Post-Main, .Post-Title]  # Not a login wall.
content: [.Post-RichTextContainer .RichText, .Post-RichTextContainer]
clean: false
keep: [h1.Post-Title]
unwrap: ['a[href*="zhida.zhihu.com/search"]']  # Zhihu links keywords to its own search.
metadata:
  title: [h1.Post-Title]
  author: [.Post-Header .AuthorInfo-name]
tests:
  - url: https://zhuanlan.zhihu.com/p/1
    live: https://zhuanlan.zhihu.com/p/636776166
    html: |
      <title>水壶 - 知乎</title><article class="Post-Main"><header class="Post-Header"><h1 class="Post-Title">水壶</h1>
      <span class="AuthorInfo-name">user1</span><button>3 人赞同了该文章</button></header><div class="Post-RichTextContainer">
      <div class="RichText ztext"><p><a href="https://zhida.zhihu.com/search?q=1">水壶</a>用来烧水。</p></div></div></article>
    metadata: {title: 水壶, author: user1}
    markdown: |
      # 水壶

      水壶用来烧水。
