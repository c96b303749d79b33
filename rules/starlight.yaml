version: 1
name: starlight
match:
  generator: [Starlight v]
content: ["main .hero, main .sl-markdown-content", main]
clean: false
keep: ["main h1#_top"]
remove: [.sl-anchor-link, .pagination-links]
unwrap: [a.heading-link]
tests:
  - url: https://example.org/kettle/
    live: https://starlight.astro.build/getting-started/
    html: |
      <title>Kettle</title><meta name="generator" content="Astro v5.15.9"><meta name="generator" content="Starlight v0.36.0">
      <main><div class="content-panel"><h1 id="_top">Kettle</h1></div><div class="sl-markdown-content">
      <div class="sl-heading-wrapper"><h2 id="use">Use</h2><a class="sl-anchor-link" href="#use">Section titled Use</a></div>
      <p>It boils water.</p></div><footer>Edit page</footer></main>
    markdown: |
      # Kettle

      ## Use

      It boils water.
