version: 1
name: mdn
match:
  hosts: [developer.mozilla.org]
  paths: ["/*/docs/*"]
content:
  - main:has(.reference-layout__body) :is(.reference-layout__header, .reference-layout__body)
  - main#content
clean: false
remove:
  - .example-header  # The language's name and the copy button.
  - .article-footer
  - .reference-toc
  - .baseline-indicator .browsers
  - .baseline-indicator .extra ul
  - mdn-survey
unwrap: [a.heading-anchor]
metadata:
  title: [main h1]
tests:
  - url: https://developer.mozilla.org/en-US/docs/Web/API/Kettle
    live: https://developer.mozilla.org/en-US/docs/Web/API/WebSocket
    html: |
      <title>Kettle - Web APIs | MDN</title><main id="content">
      <div class="reference-layout__header"><h1>Kettle</h1><p>A kettle has a spout.</p></div>
      <aside class="reference-layout__toc"><nav class="reference-toc"><h2>In this article</h2></nav></aside>
      <div class="reference-layout__body"><section><h2 id="use"><a class="heading-anchor" href="#use">Use</a></h2>
      <div class="code-example"><div class="example-header"><span>js</span></div></div><p>It boils water.</p></section>
      <section class="content-section article-footer"><h2>Help improve MDN</h2></section></div></main>
    metadata: {title: Kettle}
    markdown: |
      # Kettle

      A kettle has a spout.

      ## Use

      It boils water.
