version: 1
name: vitepress
match:
  generator: [VitePress]
  requires: [.VPDoc, .VPHome]  # The default theme.
content: [.VPDoc main, .VPHome]
clean: false
remove: [a.header-anchor, nav.table-of-contents]
rename: {.VPHero h1.heading: div, .VPHero .heading .name: h1, .VPHero .heading .text: p}
tests:
  - url: https://example.org/kettle.html
    live: https://vitepress.dev/guide/markdown
    html: |
      <title>Kettle</title><meta name="generator" content="VitePress v1.6.4"><div class="VPDoc">
      <div class="aside">On this page</div><main class="main"><div class="vp-doc"><h1>Kettle
      <a class="header-anchor" href="#k">#</a></h1><nav class="table-of-contents"><a href="#use">Use</a></nav>
      <p>It boils water.</p></div></main><footer class="VPDocFooter">Edit this page</footer></div>
    markdown: |
      # Kettle

      It boils water.
  - url: https://example.org/
    live: https://vitepress.dev/
    html: |
      <title>Kettle</title><meta name="generator" content="VitePress v1.6.4"><div class="VPHome"><div class="VPHero">
      <h1 class="heading"><span class="name">Kettle</span><span class="text">Boils water</span></h1></div></div>
    markdown: |
      # Kettle

      Boils water
