version: 1
name: microsoft-learn
match:
  hosts: [learn.microsoft.com]
  requires: [html.conceptual, body.conceptual]
content: ["main .content:has(h2, p)"]
clean: false
keep: [main .content h1]
remove: [.page-metadata-container, "#center-doc-outline", .codeHeader]
tests:
  - url: https://learn.microsoft.com/en-us/kitchen/kettle
    live: https://learn.microsoft.com/en-us/azure/azure-functions/functions-overview
    html: |
      <html class="layout conceptual"><title>Kettle</title><main><div id="article-header">Ask Learn</div>
      <div class="content"><h1>Kettle</h1></div><div>Summarize this article</div><div class="content"><p>It boils water.</p></div>
      <section><h2>Feedback</h2><p>Was this page helpful?</p></section></main>
    markdown: |
      # Kettle

      It boils water.
