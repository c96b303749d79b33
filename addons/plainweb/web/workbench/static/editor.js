// The rule's text, with line numbers, colours, and problems on their lines.

import { $, make } from "./shared.js";

const area = $("#editor textarea");
const lines = $("#lines");
const earlier = [];
let changed = () => {};
let typing = false;

export const text = () => area.value;
export const onChange = (listener) => (changed = listener);

export function start(value) {
  earlier.length = 0;
  show(value);
}

/** An edit made for the user: it is marked, and can be undone. */
export function replace(value) {
  if (value === area.value) return;
  const old = new Set(area.value.split("\n"));
  earlier.push(area.value);
  show(value);
  const added = [...lines.children].filter((line) => !old.has(line.textContent));
  for (const line of added) line.classList.add("changed");
  reveal(added[0]);
}

export function undo() {
  if (earlier.length) show(earlier.pop());
}

/** Each problem is a line and a message. A warning belongs to no line. */
export function report(problems, warnings = []) {
  const wrong = new Set(problems.map(([number]) => lineAt(number)));
  for (const line of lines.children) line.classList.toggle("wrong", wrong.has(line));
  area.ariaInvalid = String(problems.length > 0);
  $("#problems").replaceChildren(
    ...problems.map(([number, message]) => make("button", { onclick: () => goTo(number) }, `Line ${number}: ${message}`)),
    ...warnings.map((warning) => make("p", { className: "orange" }, warning[0].toUpperCase() + warning.slice(1))),
  );
}

const lineAt = (number) => lines.children[number - 1] ?? lines.lastChild;

function reveal(line) {
  const view = $("#editor");
  if (line && (line.offsetTop < view.scrollTop || line.offsetTop > view.scrollTop + view.clientHeight - 40)) {
    view.scrollTop = line.offsetTop - view.clientHeight / 3;
  }
}

function goTo(number) {
  const end = area.value.split("\n", number).join("\n").length;
  area.setSelectionRange(end, end);
  area.focus({ preventScroll: true });
  reveal(lineAt(number));
}

function show(value) {
  typing = false;
  area.value = value;
  $("#undo").disabled = !earlier.length;
  draw();
}

function draw() {
  lines.replaceChildren(...area.value.split("\n").map(coloured));
  area.scrollTop = 0;
  changed();
}

function coloured(line) {
  const [, margin, name = "", rest] = line.match(/^([ -]*)(\w[\w-]*(?=:(?: |$)))?(.*)$/s);
  const comment = [...rest.matchAll(/"[^"]*"|'[^']*'|(?<=^| )#/g)].find(([found]) => found === "#")?.index ?? rest.length;
  const parts = [make("span", { className: "name" }, name), rest.slice(0, comment), make("span", { className: "muted" }, rest.slice(comment))];
  return make("div", {}, margin, ...parts);
}

area.addEventListener("beforeinput", () => {
  // A run of typing is a step of its own, so that undoing a pick does not take it along unseen.
  if (!typing) earlier.push(area.value);
  typing = true;
  $("#undo").disabled = false;
});
area.addEventListener("input", draw);
area.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  const line = area.value.slice(0, area.selectionStart).split("\n").at(-1);
  const margin = " ".repeat(line.match(/^ *(- (?=\w+:))?/)[0].length + (line.endsWith(":") ? 2 : 0));
  // The one way to type for the user that the browser's own undo follows.
  if (document.execCommand("insertText", false, `\n${margin}`)) event.preventDefault();
});
