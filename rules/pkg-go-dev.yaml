version: 1
name: pkg-go-dev
match:
  hosts: [pkg.go.dev]
  requires: [.UnitDetails]  # Not the tabs of versions, licences and imports.
content: [.UnitDetails-content]
clean: false
keep: [h1.UnitHeader-titleHeading, "[data-test-id=UnitHeader-version] > a"]
remove:
  - .Documentation-index  # Repeats every signature.
  - .Documentation-examples
  - "h3:has(+ section > .Documentation-empty)"
  - .Documentation-empty
  - .Documentation-idLink
  - .Documentation-declarationLink
  - .Documentation-exampleButtonsContainer
  - .UnitReadme > button
  - .UnitFiles
  - .UnitDirectories-toggles
  - .UnitDirectories-mobileSynopsis
  - .UnitDetails :is(h2, h3, summary) > a:lexbor-contains("¶")
unwrap: [".Documentation-content h4 a", "[data-test-id=UnitHeader-version] > a"]
code:
  - {selector: .Documentation-declaration pre, language: go}
tests:
  - url: https://pkg.go.dev/example.org/kettle
    live: https://pkg.go.dev/strings
    html: |
      <title>kettle package</title><header><h1 class="UnitHeader-titleHeading">kettle</h1><span data-test-id="UnitHeader-version">
      <a href="?tab=versions">Version: v1.2.0</a></span></header><aside>Details</aside><div class="UnitDetails">
      <div class="UnitDetails-content"><div class="Documentation-content"><section class="Documentation-index">Index</section>
      <h3>Constants <a href="#c">¶</a></h3><section><p class="Documentation-empty">This section is empty.</p></section>
      <h3>Functions <a href="#f">¶</a></h3><section><h4><span>func <a href="https://example.org/k.go#L3">Boil</a>
      <a class="Documentation-idLink" href="#Boil">¶</a></span></h4><div class="Documentation-declaration">
      <pre>func Boil() <a href="/builtin#error">error</a></pre></div><p>Boil heats it.</p></section></div></div></div>
    markdown: |
      # kettle

      Version: v1.2.0

      ### Functions

      #### func Boil

      ```go
      func Boil() error
      ```

      Boil heats it.
