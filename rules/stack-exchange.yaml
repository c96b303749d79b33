version: 1
name: stack-exchange
match:
  hosts: ["*.stackoverflow.com", "*.stackexchange.com", "*.serverfault.com", "*.superuser.com", "*.askubuntu.com",
    "*.mathoverflow.net", stackapps.com]
  paths: ["/questions/[0-9]*"]
  requires: [body.question-page]
content: ["#question, #answers .answer"]
keep: ["#question-header h1", "#answers .s-pagination a[rel=next]", "a.js-show-link:not(.dno)"]
remove: [.snippet-result, .js-post-notice .s-btn]
unwrap: [a.question-hyperlink, a.js-show-link]
metadata:
  title: ["#question-header h1"]
  author: ["#question .post-signature:last-child .user-details > a"]
  published: ["time[itemprop=dateCreated]"]
items:
  - selector: "#question, #answers .answer"
    author: [".post-signature:last-child .user-details > a"]
    date: [".post-signature:last-child .relativetime@title"]
    score: ["@data-score", .js-vote-count]
    flags: {accepted: .accepted-answer}
    body: [.js-post-body, .post-text]
  - selector: li.comment
    author: [.comment-user]
    score: [.comment-score]
    body: [.comment-copy]
  - selector: "[id^=follow-up-][itemprop=comment]"
    author: [.comment-user]
    score: ["[data-so-test^=vote-button]"]
    body: ["[itemprop=text]"]
expect: {min_items: 1}
tests:
  - url: https://cooking.stackexchange.com/questions/12/why-does-a-kettle-hum
    live: https://stackoverflow.com/questions/21553327/why-is-except-pass-a-bad-programming-practice
    html: |
      <title>Why does a kettle hum? - Cooking</title><body class="question-page"><div id="question-header">
      <h1><a class="question-hyperlink" href="/q/12">Why does a kettle hum?</a></h1><a href="/ask">Ask Question</a></div>
      <div id="question" data-score="5"><div class="js-post-body"><p>Mine hums.</p></div><a>Share</a><div>
      <div class="post-signature"><div class="user-details"><a href="/u3">editor1</a></div></div><div class="post-signature">
      <span class="relativetime" title="2024-01-02 10:00:00Z">Jan 2</span><div class="user-details"><a href="/u1">user1</a>
      </div></div></div><ul><li class="comment"><div class="comment-score">2</div><span class="comment-copy">How old?</span>
      <a class="comment-user" href="/u2">user2</a></li></ul></div>
      <div id="answers"><div class="answer accepted-answer" data-score="9"><div class="js-post-body"><p>Scale.</p></div>
      <div><div class="post-signature"><div class="user-details"><a href="/u2">user2</a></div></div></div>
      <div>Sign up to comment</div><div id="follow-up-7" itemprop="comment"><a class="comment-user" href="/u1">user1</a>
      <time class="s-user-card--time" title="2024-01-03T10:00:00Z">A year ago</time><div itemprop="text">It was.</div>
      <button data-so-test="vote-button-comment-7">1</button><button>Reply</button></div></div></div>
    markdown: |
      # Why does a kettle hum?

      ## user1 · 2024-01-02 · score 5

      Mine hums.

      - **user2** · score 2

        How old?

      ## user2 · score 9 · accepted

      Scale.

      - **user1** · score 1

        It was.
