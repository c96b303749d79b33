version: 1
name: docs-rs
extends: rustdoc
match:
  hosts: [docs.rs]
  generator: [rustdoc]
keep: [a.crate-name .title]  # The version that "latest" stands for.
tests:
  - url: https://docs.rs/kitchen/latest/kitchen/
    live: https://docs.rs/tokio/latest/tokio/
    html: |
      <title>kitchen - Rust</title><meta name="generator" content="rustdoc"><div class="nav-container"><a href="/">Docs.rs</a>
      <a class="crate-name" href="#"><span class="title">kitchen-1.2.0</span></a></div><main><section id="main-content">
      <h1>Crate kitchen</h1><a class="src" href="../src/lib.rs.html">Source</a><p>Boils water.</p></section></main>
    markdown: |
      kitchen-1.2.0

      # Crate kitchen

      Boils water.
