// Picking an element, widening or narrowing the pick, and choosing a selector for it.

import * as preview from "./preview.js";
import { $, coalesced, make, plural, say } from "./shared.js";

const field = $("#selector");
const actions = [...$("#actions").querySelectorAll("button")];

// The elements from the body down to the one clicked, and which of them is picked.
let trail = [];
let depth = -1;
let gateway = null;

/** `ask(path, body)` calls the gateway about the open page. `act(action, selector, element)` edits the rule. */
export function connect(ask, act) {
  gateway = { ask, act };
}

export function cancel() {
  [trail, depth] = [[], -1];
  show(false);
  for (const kind of ["picked", "matched"]) preview.outline(kind, []);
}

/** Outline what a selector of the rule matches, and offer it as a pick. */
export async function inspect(selector) {
  cancel();
  show(true);
  $("#proposals").replaceChildren();
  drawTrail();
  field.value = selector;
  const [first] = (await matchTyped()) ?? [];
  preview.elementOf(first)?.scrollIntoView({ block: "center" });
}

/** Whether the key was one of the picker's. */
export function press(key) {
  const button = { ArrowUp: $("#widen"), ArrowDown: $("#narrow"), Escape: $("#cancel"), c: actions[0], r: actions[1], k: actions[2] }[key];
  if (!button || $("#pick").hidden) return false;
  button.click();
  return true;
}

function show(picking) {
  $("#pick").hidden = !picking;
  $("#invitation").hidden = picking;
}

function begin(element) {
  trail = [];
  for (let each = element; each && each.localName !== "html"; each = each.parentElement) {
    if ("plainweb" in each.dataset) trail.unshift(each);
  }
  if (!trail.length) return cancel();
  show(true);
  move(trail.length - 1);
}

/** Below the element that was clicked, the way down is to the child with the most text. */
function narrower() {
  const children = [...(trail[depth]?.children ?? [])].filter((child) => "plainweb" in child.dataset && child.checkVisibility());
  return trail[depth + 1] ?? children.sort((a, b) => b.textContent.length - a.textContent.length)[0];
}

function move(to) {
  if (to === trail.length) trail.push(narrower());
  depth = to;
  field.value = "";
  $("#proposals").replaceChildren();
  $("#verdict").textContent = "";
  preview.outline("matched", []);
  preview.outline("picked", [trail[depth]]);
  drawTrail();
  preview.bringIntoView(trail[depth]);
  propose();
}

function drawTrail() {
  $("#widen").disabled = depth <= 0;
  $("#narrow").disabled = !narrower();
  $("#trail").replaceChildren(...trail.map((element, index) => make("button", {
    ariaPressed: String(index === depth),
    onclick: () => move(index),
    onpointerenter: () => preview.outline("pointed", [element]),
    onpointerleave: () => preview.outline("pointed", []),
  }, preview.nameOf(element))));
  $("#trail").children[depth]?.scrollIntoView({ block: "nearest", inline: "center" });
}

const propose = coalesced(async () => {
  const element = trail[depth];
  if (!element) return;
  const found = await gateway.ask("propose", { element: preview.numberOf(element) }).catch((error) => say(error.message, "error"));
  if (!found || element !== trail[depth]) return;
  $("#proposals").replaceChildren(...found.map((each) => make("button", {
    value: each.selector,
    title: each.selector,
    onclick: () => choose(each),
  }, each.selector, make("small", {}, ` ×${each.count}`))));
  choose(found[0]);
});

function choose(proposal) {
  field.value = proposal.selector;
  describe(proposal);
}

function describe({ selector, count, elements, positional }) {
  field.ariaInvalid = "false";
  for (const button of $("#proposals").children) button.ariaPressed = String(button.value === selector);
  preview.outline("matched", elements.map(preview.elementOf).filter((element) => element !== trail[depth]));
  const now = trail[depth] ? ` ${preview.fateOf(trail[depth]).word} at present.` : "";
  const caution = positional ? " It counts on a position: a wider pick may last longer." : "";
  $("#verdict").textContent = `${plural(count, "match", "matches")}.${now}${caution}`;
}

async function matchTyped() {
  const selector = field.value;
  try {
    const found = await gateway.ask("match", { selector });
    if (selector === field.value) describe(found);
    return found.elements;
  } catch (error) {
    if (selector !== field.value) return null;
    field.ariaInvalid = "true";
    $("#verdict").textContent = error.message;
    preview.outline("matched", []);
    return null;
  }
}

for (const button of actions) {
  button.onclick = async () => {
    // A quick hand is ahead of the proposals.
    if (!field.value) await propose();
    if (field.value && (await gateway.act(button.value, field.value.trim(), trail[depth]))) cancel();
  };
}
field.oninput = coalesced(matchTyped);
$("#widen").onclick = () => move(depth - 1);
$("#narrow").onclick = () => move(depth + 1);
$("#cancel").onclick = cancel;
preview.listeners.click = begin;
preview.listeners.load = cancel;
