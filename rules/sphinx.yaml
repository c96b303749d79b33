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
