version: 1
name: zhihu-question
match:
  hosts: [www.zhihu.com]
  paths: ["/question/*"]
  requires: [.AnswerItem]
content: [.AnswerItem]
keep: [.QuestionHeader h1.QuestionHeader-title, .QuestionRichText, .ViewAll-QuestionMainAction]
remove: [.QuestionRichText button, .PageHeader]
unwrap: ['a[href*="zhida.zhihu.com/search"]']  # Zhihu links keywords to its own search.
items:
  - selector: .AnswerItem
    author: [.AuthorInfo-name]
    date: ["meta[itemprop=dateCreated]"]
    score: ["meta[itemprop=upvoteCount]"]
    body: [.RichContent-inner]
tests:
  - url: https://www.zhihu.com/question/1
    live: false
    html: |
      <title>水壶为什么会响？ - 知乎</title><div class="QuestionHeader"><h1 class="QuestionHeader-title">水壶为什么会响？</h1>
      <div class="QuestionRichText">每天都响。</div><button>关注问题</button></div><div class="ContentItem AnswerItem">
      <span class="AuthorInfo-name">user1</span><meta itemprop="upvoteCount" content="12">
      <meta itemprop="dateCreated" content="2024-01-02T10:00:00.000Z"><div class="RichContent-inner">
      <span class="RichText"><p>因为有水垢。</p></span></div><button>添加评论</button></div>
    markdown: |
      # 水壶为什么会响？

      每天都响。

      ## user1 · 2024-01-02 · score 12

      因为有水垢。
