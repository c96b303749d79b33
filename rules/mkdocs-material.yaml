version: 1
name: mkdocs-material
match:
  generator: [mkdocs-material]
content: [.md-content__inner, .md-content, .md-main]
clean: false
keep: [".md-container > :not(nav, main, footer, .md-tabs)"]  # A custom home page puts its text beside the content.
remove: [a.headerlink, .md-content__button, .md-source-file, .md-source-date, .md-feedback, .md-path, .md-sidebar]
unwrap: [a.toclink, a.glightbox]
tests:
  - url: https://example.org/kettle/
    live: https://squidfunk.github.io/mkdocs-material/reference/content-tabs/
    html: |
      <title>Kettle</title><meta name="generator" content="mkdocs-1.6.1, mkdocs-material-9.7.1"><main class="md-main">
      <div class="md-sidebar">Contents</div><div class="md-content"><article class="md-content__inner">
      <a class="md-content__button" href="/edit">Edit this page</a><h1>Kettle<a class="headerlink" href="#k">¶</a></h1>
      <ul><li><a href="fill/">Fill</a></li><li><a href="boil/">Boil</a></li></ul>
      <aside class="md-source-file">January 2, 2024</aside></article></div></main>
    markdown: |
      # Kettle

      - [Fill](https://example.org/kettle/fill/)
      - [Boil](https://example.org/kettle/boil/)
