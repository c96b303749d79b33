version: 1
name: xenforo
match:
  selector: ['head link[href*="css.php?css=public"]']
  requires: ["html[data-template^=thread_view]", .js-replyNewMessageContainer .js-post]
content: [".js-post, .js-originalPostContainer"]
keep:
  - h1.p-title-value
  - h1.MessageCard__thread-title
  - .block:has(.pollResult)
  - .block-outer--after a.pageNav-jump--next
remove:
  - .bbCodeBlock-expandLink
  - .message-signature
  - .bbCodeBlock--unfurl :is(.contentRow-figure, .contentRow-snippet, .contentRow-minor)  # A link's preview keeps its title.
unwrap: [a.bbCodeBlock-sourceJump, .message-body a.username]
rename: {.bbCodeBlock--unfurl h3: p}
items:
  - selector: .js-post
    author: ["@data-author", .message-name, .MessageCard__user-info__name]
    date: [.message-attribution-main time, .MessageCard__date-created time, "meta[itemprop=datePublished]",
      .message-header > a]
    score: [.js-voteCount, ".message-microdata meta[itemprop=userInteractionCount]"]
    flags: {accepted: .message--solution}
    body: [.message-body, .message-attachments .attachmentList]
expect: {min_items: 1, selectors: [.message-body]}
tests:
  - url: https://forum.example.org/threads/kettle-hums.12/
    live: https://forums.freebsd.org/threads/freebsd-forums-rules.38922/
    html: |
      <html id="XF" data-template="thread_view"><title>Kettle hums</title>
      <link rel="stylesheet" href="/css.php?css=public%3Acore.less&amp;s=1"><h1 class="p-title-value">Kettle hums</h1>
      <article class="message js-post" data-author="user1"><section class="message-user"><h4>user1</h4><h5>Member</h5></section>
      <ul class="message-attribution-main"><li><time datetime="2024-01-02T10:00:00+0000">Jan 2</time></li></ul>
      <article class="message-body"><div class="bbWrapper">Why does it hum?</div></article>
      <aside class="message-signature">Tea first</aside></article>
      <article class="message js-post" data-author="user2"><article class="message-body"><blockquote class="bbCodeBlock">
      <div class="bbCodeBlock-title"><a class="bbCodeBlock-sourceJump" href="/goto/post?id=1">user1 said:</a></div>
      <div>Why?</div><div class="bbCodeBlock-expandLink"><a>Click to expand...</a></div></blockquote>Scale.</article>
      <div class="message-microdata"><meta itemprop="userInteractionCount" content="2"></div></article>
      <div class="block-outer--after"><a href="page-2">2</a><a class="pageNav-jump--next" href="page-2">Next</a></div>
    markdown: |
      # Kettle hums

      ## user1 · 2024-01-02

      Why does it hum?

      ## user2 · score 2

      > user1 said:
      >
      > Why?

      Scale.

      [Next](https://forum.example.org/threads/kettle-hums.12/page-2)
