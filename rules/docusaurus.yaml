version: 1
name: docusaurus
match:
  generator: [Docusaurus]
  requires: [html.docs-wrapper, html.docs-doc-page]
content: [.theme-doc-markdown, main]
clean: false
keep: [.theme-doc-version-banner]  # Says that the version is old or unreleased.
remove: [a.hash-link, .theme-doc-breadcrumbs, .theme-doc-toc-mobile, .theme-doc-toc-desktop, .pagination-nav]
tests:
  - url: https://example.org/docs/kettle
    live: https://docusaurus.io/docs
    html: |
      <html class="docs-wrapper"><title>Kettle</title><meta name="generator" content="Docusaurus v3.9.2"><main>
      <div class="theme-doc-version-banner">Version 1 is no longer maintained.</div><article>
      <nav class="theme-doc-breadcrumbs">Home</nav><div class="theme-doc-markdown"><h1>Kettle</h1>
      <h2>Use<a class="hash-link" href="#use">#</a></h2><p>It boils water.</p></div><footer>Edit this page</footer></article></main>
    markdown: |
      Version 1 is no longer maintained.

      # Kettle

      ## Use

      It boils water.
  - url: https://example.org/docs/category/tools
    live: https://docusaurus.io/docs/category/guides
    html: |
      <html class="docs-wrapper"><title>Tools</title><meta name="generator" content="Docusaurus v3.9.2"><aside>Sidebar</aside>
      <main><h1>Tools</h1><a href="/docs/kettle"><h2>Kettle</h2></a><nav class="pagination-nav">Next</nav></main>
    markdown: |
      # Tools

      ## [Kettle](https://example.org/docs/kettle)
