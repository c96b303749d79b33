version: 1
name: javadoc
match:
  generator: [javadoc/]
  requires: [main]
content: [main]
clean: false
remove:
  # These summaries repeat the first sentence of each member's details.
  - .class-declaration-page :is(.constructor-summary, .constants-summary)
  - .class-declaration-page .field-summary > :is(.caption, .summary-table)
  - "#method-summary-table"
  - ".class-declaration-page :is(.field-summary, .method-summary):not(:has(.inherited-list))"
  - .table-tabs
  - .summary-table > .table-header
  - main > hr
  - .class-description > hr
  - a.anchor-link
unwrap: [.inherited-list code a]
rename: {.details-list: div, .details-list > li: div, .member-list: div, .member-list > li: div,
  .summary-list: div, .summary-list > li: div}
code:
  - {selector: ".member-signature, .type-signature", language: java}
items:
  - {selector: ".summary-table > .col-first:not(.table-header)", style: list, siblings: 3}
tests:
  - url: https://example.org/api/k/Kettle.html
    live: https://docs.oracle.com/en/java/javase/21/docs/api/java.base/java/util/Optional.html
    html: |
      <title>Kettle</title><meta name="generator" content="javadoc/ClassWriterImpl"><body class="class-declaration-page">
      <header>Overview</header><main><h1>Class Kettle</h1><section class="method-summary"><h2>Method Summary</h2>
      <div id="method-summary-table">boil Heats it.</div></section><ul class="details-list"><li><h2>Method Details</h2>
      <ul class="member-list"><li><section class="detail"><h3>boil</h3><div class="member-signature"><span>public</span>&nbsp;<span
      >int</span>&nbsp;<span>boil</span>()</div><div class="block">Heats it.</div></section></li></ul></li></ul></main>
    markdown: |
      # Class Kettle

      ## Method Details

      ### boil

      ```java
      public int boil()
      ```

      Heats it.
  - url: https://example.org/api/k/package-summary.html
    live: https://docs.oracle.com/en/java/javase/21/docs/api/java.base/java/util/package-summary.html
    html: |
      <title>k</title><meta name="generator" content="javadoc/PackageWriterImpl"><main><h1>Package k</h1>
      <div class="summary-table"><div class="table-header col-first">Class</div><div class="table-header col-last">Description</div>
      <div class="col-first"><a href="Cup.html">Cup</a></div><div class="col-last">Holds tea.</div>
      <div class="col-first"><a href="Kettle.html">Kettle</a></div><div class="col-last">Boils water.</div></div></main>
    markdown: |
      # Package k

      - [Cup](https://example.org/api/k/Cup.html)

        Holds tea.
      - [Kettle](https://example.org/api/k/Kettle.html)

        Boils water.
