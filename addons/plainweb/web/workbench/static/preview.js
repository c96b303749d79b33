// The page in its frame: tints, outlines, and the reason under the pointer. No script runs in there; this one reaches in.

import { $, make, say } from "./shared.js";

const frame = $("iframe");
const tip = $("#tip");
const FATE = "data-plainweb-fate";
const LOOSE = "data-plainweb-loose";
const LOOKS = { kept: "kept", mixed: "mixed", dropped: "dropped", removed: "dropped", outside: "dropped", hidden: "dropped" };
const WORDS = { kept: "Kept", mixed: "Partly dropped", dropped: "Dropped", removed: "Removed", outside: "Left out", hidden: "Hidden" };
const COLOURS = { kept: "#1fa84f", mixed: "#e0a800", dropped: "#e5383b" };
// In a layer, `!important` outranks the page's own. Pages lock or hide themselves until their scripts have run.
const STYLE = `@layer {
  html, body { opacity: 1 !important; visibility: visible !important; }
  html { overflow: auto !important; }
  body[data-plainweb-locked] { display: block !important; overflow: visible !important; }
  * { cursor: crosshair !important; user-select: none !important; scroll-behavior: auto !important; transition: none !important; }
  [data-plainweb-only-kept] :is([${FATE}="dropped"]:not([${LOOSE}]), [data-plainweb-embed]),
  [data-plainweb-styled] noscript[${FATE}="dropped"] { display: none !important; }
  [${FATE}="dropped"] img, img[${FATE}="dropped"] { opacity: .45 !important; }
  ${Object.entries(COLOURS).map(([look, colour]) => `
    [${FATE}="${look}"]:not([${LOOSE}]) { box-shadow: inset 0 0 0 1px ${colour}66, inset 0 0 0 200vmax ${colour}26 !important; }
    ::highlight(plainweb-${look}) { background-color: ${colour}38; }`).join("")}
}`;

let elements = new Map();
let tints = [];
let waiting = 0;
let untouched = false;
let fates = new Map();
const outlined = { pointed: [], matched: [], picked: [] };

/** Set by the picker. */
export const listeners = { click() {}, key() {}, load() {} };
export const elementOf = (number) => elements.get(number);
export const numberOf = (element) => Number(element.dataset.plainweb);

export function load(address) {
  elements = new Map();
  clearTimeout(waiting);
  // Unlike setting `src`, this leaves the Back button alone.
  frame.contentWindow.location.replace(address + ($("#styled").checked ? "" : "?plain"));
  // `load` waits for the slowest image, and the page can be worked on long before.
  const previous = frame.contentDocument;
  const wait = () => {
    const page = frame.contentDocument;
    if (page && page !== previous && page.readyState !== "loading") adopt(page);
    else if (!page && page !== previous) say("The page cannot be shown. Open it again.", "error");
    else waiting = setTimeout(wait, 30);
  };
  wait();
}

export function tint(latest) {
  for (const element of fates.keys()) for (const name of [FATE, LOOSE]) element.removeAttribute(name);
  tints = latest;
  fates = new Map(tints.filter(([number]) => elements.has(number)).map(([number, fate, reason, loose]) => [elementOf(number), { fate, reason, loose }]));
  for (const [element, { fate, loose }] of fates) {
    element.setAttribute(FATE, LOOKS[fate]);
    element.toggleAttribute(LOOSE, loose);
  }
  tintLooseText();
  if (untouched && fates.size) {
    untouched = false;
    bringIntoView([...fates].find(([element, { fate, loose }]) => fate === "kept" && !loose && element.checkVisibility())?.[0]);
  }
  drawOutlines();
}

/** Scrolls only if next to nothing of the element shows. */
export function bringIntoView(element) {
  const box = element && boundsOf(element);
  if (box && (box.bottom < 0 || box.top > frame.clientHeight - 16)) element.scrollIntoView({ block: "center" });
}

/** The fate of an element, of the block around it, or else of the blocks in it. */
export function fateOf(element) {
  const inner = [...element.querySelectorAll(`[${FATE}]`)].map((each) => fates.get(each)).filter(({ fate }) => fate !== "hidden");
  const around = fates.get(element.closest(`[${FATE}]`));
  if (around && !(around.loose && inner.length)) return { ...around, word: WORDS[around.fate], look: LOOKS[around.fate] };
  if (!inner.length) return { word: "Empty", reason: "nothing to read here", look: "" };
  const kept = inner.filter(({ fate }) => LOOKS[fate] !== "dropped").length;
  if (kept && kept < inner.length) return { word: WORDS.mixed, reason: `${kept} of its ${inner.length} blocks are kept`, look: "mixed" };
  return { ...inner[0], word: WORDS[inner[0].fate], look: LOOKS[inner[0].fate] };
}

export function nameOf(element) {
  const [name] = element.id ? [`#${element.id}`] : [...element.classList].map((each) => `.${each}`);
  const whole = (element.dataset.plainwebEmbed ?? element.localName) + (name ?? "");
  return whole.length > 32 ? `${whole.slice(0, 31)}…` : whole;
}

/** `kind` is pointed, matched or picked. */
export function outline(kind, chosen) {
  outlined[kind] = chosen.filter(Boolean);
  drawOutlines();
}

function drawOutlines() {
  const boxes = Object.entries(outlined).flatMap(([kind, chosen]) => chosen.map((element) => [kind, boundsOf(element)]));
  const seen = boxes.filter(([, box]) => box.width && box.bottom > 0 && box.top < frame.clientHeight);
  $("#outlines").replaceChildren(...seen.map(([className, { left, top, width, height }]) => {
    const box = make("div", { className });
    Object.assign(box.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
    return box;
  }));
}

function boundsOf(element) {
  const box = element.getBoundingClientRect();
  if (box.width && box.height) return box;
  // A wrapper of floats, or one with `display: contents`, has no size of its own.
  const range = element.ownerDocument.createRange();
  range.selectNodeContents(element);
  return range.getBoundingClientRect();
}

function tintLooseText() {
  const { CSS, Highlight, document: page } = frame.contentWindow;
  if (!Highlight) return;
  for (const look of Object.keys(COLOURS)) CSS.highlights.set(`plainweb-${look}`, new Highlight());
  const notAnotherBlock = (node) => (fates.has(node) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT);
  // An inline element around blocks has no box to tint.
  const boxless = (element) => element.firstElementChild && /^(inline|contents)$/.test(getComputedStyle(element).display);
  for (const [element, { fate, loose }] of fates) {
    const walker = (loose || boxless(element)) && page.createTreeWalker(element, NodeFilter.SHOW_ALL, notAnotherBlock);
    while (walker && walker.nextNode()) {
      if (walker.currentNode.nodeType !== Node.TEXT_NODE) continue;
      const range = page.createRange();
      range.selectNode(walker.currentNode);
      CSS.highlights.get(`plainweb-${LOOKS[fate]}`).add(range);
    }
  }
}

const targetOf = (event) => (event.target.closest?.("svg") ?? event.target).closest?.("[data-plainweb]");

function point(event) {
  const element = event.pointerType !== "touch" && targetOf(event);
  if (!element) return leave();
  if (element !== outlined.pointed[0]) {
    const { word, reason, look } = fateOf(element);
    Object.assign(tip, { className: look, hidden: false });
    tip.replaceChildren(make("strong", {}, word), `: ${reason}`, make("code", {}, nameOf(element)));
    outline("pointed", [element]);
  }
  const below = event.clientY + 20 + tip.offsetHeight < frame.clientHeight;
  tip.style.left = `${Math.max(4, Math.min(event.clientX + 12, frame.clientWidth - tip.offsetWidth - 4))}px`;
  tip.style.top = `${below ? event.clientY + 20 : event.clientY - tip.offsetHeight - 10}px`;
}

function leave() {
  tip.hidden = true;
  outline("pointed", []);
}

function adopt(page) {
  elements = new Map([...page.querySelectorAll("[data-plainweb]")].map((element) => [numberOf(element), element]));
  const sheet = new frame.contentWindow.CSSStyleSheet();
  sheet.replaceSync(STYLE);
  page.adoptedStyleSheets = [sheet];
  const unlock = () => {
    const { display, overflowY } = frame.contentWindow.getComputedStyle(page.body);
    if (display === "none" || overflowY === "hidden") page.body.toggleAttribute("data-plainweb-locked", true);
    drawOutlines();
  };
  // Each stylesheet that arrives may lock the page, or move what is outlined.
  page.addEventListener("load", unlock, true);
  page.addEventListener("pointermove", point);
  page.addEventListener("scroll", leave, true);
  page.addEventListener("keydown", (event) => listeners.key(event));
  page.addEventListener("mousedown", (event) => {
    event.preventDefault(); // Or a field would take the keys, and a list would open.
    frame.focus();
  });
  page.addEventListener("click", (event) => {
    event.preventDefault();
    leave();
    if (targetOf(event)) listeners.click(targetOf(event));
  });
  unlock();
  page.documentElement.toggleAttribute("data-plainweb-styled", $("#styled").checked);
  hideDropped();
  untouched = true; // The first tints scroll past the menus, to the content.
  tint(tints);
  listeners.load();
}

function hideDropped() {
  frame.contentDocument.documentElement.toggleAttribute("data-plainweb-only-kept", $("#only-kept").checked);
  drawOutlines();
}

$("#only-kept").onchange = hideDropped;
frame.addEventListener("pointerleave", leave);
new ResizeObserver(drawOutlines).observe(frame);
