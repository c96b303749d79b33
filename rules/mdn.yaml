version: 1
name: mdn
match:
  hosts: [developer.mozilla.org]
  paths: ["/*/docs/*"]
content:
  - main:has(.reference-layout__body) :is(.reference-layout__header, .reference-layout__body)
  - main#content
clean: false
remove:
  - .example-header  # The language's name and the copy button.
  - .article-footer
  - .reference-toc
  - .baseline-indicator .browsers
  - .baseline-indicator .extra ul
  - mdn-survey
unwrap: [a.heading-anchor]
metadata:
  title: [main h1]
