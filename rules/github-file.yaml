version: 1
name: github-file
match:
  hosts: [github.com]
  paths: ["/*/*/blob/*"]
  requires: [.react-code-file-contents]  # Source code, not an image, a notebook or rendered Markdown.
content:
  - "#read-only-cursor-text-area"  # Once scripts have run, only this holds every line.
  - .react-code-lines
clean: false
keep: ['a[href*="/raw/"]']  # A long file is sent in part, with a link to the rest.
code:
  - {selector: "#read-only-cursor-text-area"}
  - {selector: .react-code-lines, lines: .react-file-line}
tests:
  - url: https://github.com/example/kettle/blob/main/boil.py
    live: https://github.com/psf/requests/blob/main/src/requests/api.py
    html: |
      <title>kettle/boil.py</title><a href="/example/kettle/raw/main/boil.py">Raw</a><a href="/blame">Blame</a>
      <div class="react-code-file-contents"><div class="react-line-numbers"><div>1</div><div>2</div><div>3</div></div>
      <div class="react-code-lines"><div class="react-file-line"><span>def</span> boil():</div><div class="react-file-line">
      </div><div class="react-file-line">    return 100</div></div></div>
    markdown: |
      [Raw](https://github.com/example/kettle/raw/main/boil.py)

      ```
      def boil():

          return 100
      ```
  - url: https://github.com/example/kettle/blob/main/boil.py
    live: false
    html: |
      <title>kettle/boil.py</title><textarea id="read-only-cursor-text-area" readonly>def boil():
          return 100</textarea><div class="react-code-file-contents"><div class="react-code-lines">
      <div class="react-file-line">def boil():</div></div></div>
    markdown: |
      ```
      def boil():
          return 100
      ```
