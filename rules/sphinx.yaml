version: 1
name: sphinx
match:
  selector:
    - head script[src*="_static/documentation_options.js"]
    - head link[href*="_static/pygments.css"]
content:
  - article.bd-article  # The PyData and Book themes, whose role=main also holds a sidebar.
  - "[itemprop=articleBody]"  # The Read the Docs theme.
  - "[role=main]"
  - div.body
  - main
clean: false  # Tables of contents and API summaries are dense with links, and are content.
remove:
  - a.headerlink
  - a:has(> .viewcode-link)
  - .copybtn
  - .copybutton
unwrap: [a.toc-backref, em.sig-param]
tests:
  - url: https://example.org/kettle.html
    live: https://docs.python.org/3/library/json.html
    html: |
      <title>Kettle</title><script src="../_static/documentation_options.js?v=1"></script>
      <div class="document"><div class="body" role="main"><section>
      <h1>Kettle<a class="headerlink" href="#kettle">¶</a></h1><p>A kettle has a spout.</p>
      <h2><a class="toc-backref" href="#id1">Use</a></h2>
      <p>It boils water.<a href="_modules/k.html"><span class="viewcode-link">[source]</span></a></p></section></div>
      <div class="sphinxsidebar" role="navigation"><h3>Quick search</h3></div></div><div class="footer">Powered</div>
    metadata: {title: Kettle}
    markdown: |
      # Kettle

      A kettle has a spout.

      ## Use

      It boils water.
