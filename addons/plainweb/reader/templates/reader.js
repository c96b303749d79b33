"use strict";
{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const one = (selector) => document.querySelector(selector);
  const markdown = () => one(".source").textContent;

  for (const button of all("[data-show]")) {
    button.addEventListener("click", () => {
      for (const each of all("[data-show]")) each.setAttribute("aria-pressed", each === button);
      for (const part of all("[data-part]")) part.hidden = part.dataset.part !== button.dataset.show;
    });
  }

  // `navigator.clipboard` is missing over plain HTTP, and may refuse a page that belongs to no site.
  one(".copy").addEventListener("click", ({ target }) => {
    const fill = (event) => {
      event.clipboardData.setData("text/plain", markdown());
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    target.textContent = document.execCommand("copy") ? "Copied" : "Refused";
    document.removeEventListener("copy", fill);
    setTimeout(() => (target.textContent = "Copy"), 2000);
  });

  one(".download").addEventListener("click", ({ target }) => {
    const href = URL.createObjectURL(new Blob([markdown()], { type: "text/markdown" }));
    Object.assign(document.createElement("a"), { href, download: target.dataset.name }).click();
  });

  for (const table of all(".table").filter((each) => each.scrollWidth > each.clientWidth)) table.classList.add("wide");

  for (const image of all("img")) {
    if (image.complete && !image.naturalWidth) image.classList.add("missing");
    image.addEventListener("error", () => image.classList.add("missing"));
    image.addEventListener("load", () => image.classList.remove("missing"));
  }

  const outline = one(".outline");
  if (outline) {
    const beside = matchMedia("(min-width: 68rem)");
    outline.open = beside.matches;
    beside.addEventListener("change", () => (outline.open = beside.matches));

    const entries = all(".outline a").map((link) => [link, document.getElementById(link.getAttribute("href").slice(1))]);
    let current;
    const markPlace = () => {
      const [link] = entries.findLast(([, heading]) => heading.getBoundingClientRect().top < 120) ?? [];
      if (link === current) return;
      current?.removeAttribute("aria-current");
      link?.setAttribute("aria-current", "location");
      if (link && beside.matches) outline.scrollTop = link.offsetTop - outline.clientHeight / 2;
      current = link;
    };
    addEventListener("scroll", markPlace, { passive: true });
  }
}
