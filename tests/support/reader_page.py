"""A page with one of everything that the reader draws."""

COLUMNS = [f"Harbour{number}" for number in range(14)]
RICH_PAGE = rf"""<!doctype html><html lang="en"><title>Reading the tides</title>
<meta name="author" content="Harbour office"><meta property="article:published_time" content="2026-03-04T08:00:00Z">
<nav><a href="/">Home</a> <a href="/shop">Gift shop</a></nav>
<main><h1>Reading the tides</h1>
<p>The moon pulls the sea towards it twice a day,<sup><a href="#fn1" class="footnote-ref" id="fnref1">1</a></sup>
and the <a href="/tables?port=7">tide tables</a> say when the water will stand highest.
Skip to <a href="#in-code">the
code</a> if you know why, or read on for the heights of H<sub>2</sub>O along the coast.</p>
<h2>The height</h2>
<p>With a period <span class="math">\(T\)</span> and a range of
<span class="math">\(2A\)</span>, the water stands at</p>
<p>\[h(t) = h_0 + \sum_{{k=1}}^{{n}} A_k \cos\left(\frac{{2\pi t}}{{T_k}} - \varphi_k\right) \tag{{1}}\]</p>
<div class="admonition warning"><p>A strong wind from the sea can add a metre to any height in the tables.</p></div>
<h3>By harbour</h3>
<table><tr><th>Day</th>{"".join(f"<th>{name}</th>" for name in COLUMNS)}</tr>
<tr><td>Monday</td>{"".join(f"<td>4.{n}</td>" for n in range(14))}</tr>
<tr><td>Tuesday</td>{"".join(f"<td>5.{n}</td>" for n in range(14))}</tr></table>
<h2 id="in-code">In code</h2>
<pre><code class="language-python">def height(hours, swing=2.1):
    # Half a lunar day.
    return swing * cos(2 * pi * hours / 12.42), "metres"</code></pre>
<h2>Before you sail</h2>
<ul><li><input type="checkbox" checked disabled> Read the tables for the whole day</li>
<li><input type="checkbox" disabled> Tell someone ashore when you will be back</li></ul>
<blockquote><p>The tide does not wait, so the careful sailor is the one who does.</p></blockquote>
<section class="footnotes"><ol><li id="fn1"><p>Some bays have only one tide a day, and a few have four.
<a href="#fnref1" class="footnote-back">↩</a></p></li></ol></section>
</main></html>"""
