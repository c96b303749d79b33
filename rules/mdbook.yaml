version: 1
name: mdbook
match:
  selector: ['head link[href*="ayu-highlight"]']
content: [main]
clean: false
remove: [main .buttons]
unwrap: [a.header]
tests:
  - url: https://example.org/book/kettle.html
    live: https://doc.rust-lang.org/book/ch04-01-what-is-ownership.html
    html: |
      <title>Kettle</title><link rel="stylesheet" href="ayu-highlight-3fdfc3ac.css"><h1 class="menu-title">The Book</h1>
      <div class="content"><main><h1 id="k"><a class="header" href="#k">Kettle</a></h1><p>It boils water.</p></main>
      <nav class="nav-wrapper"><a href="tea.html">Next chapter</a></nav></div>
    markdown: |
      # Kettle

      It boils water.
