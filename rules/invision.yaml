version: 1
name: invision
match:
  selector: ['head link[href*="css_built_"]', 'head link[href*="/static/css/core_"]']
  requires: ["body.ipsApp[data-pagecontroller=topic] #elPostFeed"]
content: ["article[id^=elComment_]"]
keep: ["h1.ipsType_pageTitle", ".ipsPageHeader h1", ".ipsPagination_next:not(.ipsPagination_inactive) a"]
remove: ["[data-role=memberSignature]"]
unwrap: ["a[data-mentionid]", .ipsQuote_citation a, a.ipsAttachLink_image]
items:
  - selector: "article[id^=elComment_]"
    author: [aside .cAuthorPane_author a, aside .cAuthorPane_author, .ipsEntry__username a, .ipsEntry__username]
    date: [.ipsComment_meta time, time]
    score: ["[data-role=reactCountText]"]
    flags: {accepted: "article.ipsComment_solved, article.ipsEntry--solved"}
    body: ["[data-role=commentContent]"]
expect: {min_items: 1, selectors: ["[data-role=commentContent]"]}
tests:
  - url: https://forum.example.org/topic/12-kettle-hums/
    live: https://linustechtips.com/topic/1571202-editing-pc-build-may-2024/
    html: |
      <title>Kettle hums</title><link rel="stylesheet" href="/uploads/css_built_1/framework.css">
      <body class="ipsApp" data-pagecontroller="topic"><h1 class="ipsType_pageTitle">Kettle hums</h1><div id="elPostFeed">
      <article id="elComment_1" class="ipsComment"><aside><h3 class="cAuthorPane_author"><a href="/u1">user1</a></h3>
      <ul><li>Members</li></ul></aside><div class="ipsComment_meta">Posted <time datetime="2024-01-02T10:00:00Z">Jan 2</time>
      </div><div data-role="commentContent"><p>Why does it hum?</p></div><h5>Link to comment</h5></article>
      <article id="elComment_2" class="ipsEntry ipsEntry--solved"><h3 class="ipsEntry__username"><a href="/u2">user2</a></h3>
      <div data-role="commentContent"><p>Scale.</p></div><span data-role="reactCountText">2</span></article></div>
    markdown: |
      # Kettle hums

      ## user1 · 2024-01-02

      Why does it hum?

      ## user2 · score 2 · accepted

      Scale.
