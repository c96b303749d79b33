version: 1
name: rustdoc
match:
  generator: [rustdoc]
  requires: [nav.sidebar]  # Not a lone Markdown file.
content: ["#main-content", "#main", main]
clean: false
remove:
  - a.src
  - a.srclink
  - a.anchor
  - a.doc-anchor
  - .rightside  # Versions stand before the signature, and would be read as the last one's.
  - a.tooltip
  - a.test-arrow
  - "#copy-path"
  - summary.hideme
  - .rustdoc-breadcrumbs
  - "#blanket-implementations"  # The same on every type.
  - "#blanket-implementations-list"
  - '.impl-items .docblock:has(> a:lexbor-contains("Read more"))'  # Copied from the trait.
unwrap: [.code-header a]
code:
  - {selector: .code-header .where, language: rust}
tests:
  - url: https://example.org/kitchen/struct.Kettle.html
    live: https://doc.rust-lang.org/std/result/enum.Result.html
    html: |
      <title>Kettle in kitchen - Rust</title><meta name="generator" content="rustdoc"><nav class="sidebar">Methods</nav><main>
      <section id="main-content"><h1>Struct Kettle<button id="copy-path">Copy item path</button></h1>
      <details class="toggle top-doc" open><summary class="hideme">Expand description</summary><p>Boils water.</p></details>
      <section class="method"><a class="src" href="../src/lib.rs.html#3">Source</a><h4 class="code-header">pub fn
      <a href="#method.boil">boil</a>(&amp;self) -&gt; <a href="../primitive.u8.html">u8</a><div class="where">where
          Self: Sized</div></h4></section><p>Heats it.</p>
      <div class="impl-items"><div class="docblock">Returns a copy. <a href="trait.Clone.html">Read more</a></div></div>
      <h2 id="blanket-implementations">Blanket Implementations</h2><div id="blanket-implementations-list">impl Any</div>
      </section></main>
    markdown: |
      # Struct Kettle

      Boils water.

      #### `pub fn boil(&self) -> u8`

      ```rust
      where
          Self: Sized
      ```

      Heats it.
