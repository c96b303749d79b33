version: 1
name: juejin
match:
  hosts: [juejin.cn]
  paths: ["/post/*"]
  requires: [h1.article-title]  # Not a bot check or a deleted post.
content: ["#article-root", .markdown-body]
clean: false
keep: [h1.article-title]
remove: [.code-block-extension-header]
metadata:
  title: [h1.article-title]
tests:
  - url: https://juejin.cn/post/7000000000000000001
    live: https://juejin.cn/post/7411686792342618153
    html: |
      <title>水壶 - 掘金</title><article><h1 class="article-title">水壶</h1><div>阅读 3 分钟</div><div id="article-root">
      <div class="article-viewer markdown-body"><p>水壶用来烧水。</p><pre><div class="code-block-extension-header">js 复制代码</div><code
      class="language-js">boil()</code></pre></div></div></article><div class="article-end">标签</div>
    metadata: {title: 水壶}
    markdown: |
      # 水壶

      水壶用来烧水。

      ```js
      boil()
      ```
