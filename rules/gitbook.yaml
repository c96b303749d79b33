version: 1
name: gitbook
match:
  generator: [GitBook, HonKit]
content:
  - .page-inner section.normal  # GitBook 2 and 3, HonKit and bookdown.
  - main
clean: false
remove:
  - main > header button
  - main > header nav
  - main .hash
  - main > div:has(> p > time)  # The date of the last update, and a request for feedback.
  - a.anchor-section
tests:
  - url: https://example.gitbook.io/kettle
    live: https://mostly-adequate.gitbook.io/mostly-adequate-guide
    html: |
      <title>Kettle</title><meta name="generator" content="GitBook (aa87699)"><aside>Contents</aside><main><header>
      <button>Copy</button><h1>Kettle</h1></header><div class="whitespace-pre-wrap"><h2><div class="hash"><a href="#use">hashtag</a></div>
      <div>Use</div></h2><p>It boils water.</p></div><div><p>Last updated <time>1 year ago</time></p>Was this helpful?</div></main>
    markdown: |
      # Kettle

      ## Use

      It boils water.
  - url: https://example.org/kettle.html
    live: https://qubit.guide/plan-and-intended-audience
    html: |
      <title>Kettle</title><meta name="generator" content="HonKit 6.2.2"><div class="book-summary">Contents</div>
      <div class="page-inner"><section class="normal markdown-section"><h1>Kettle</h1><p>It boils water.</p></section>
      <div class="search-results">No results</div></div>
    markdown: |
      # Kettle

      It boils water.
