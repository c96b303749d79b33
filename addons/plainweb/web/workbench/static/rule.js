// The rule for the open page: trying it as it changes, editing it by picks, and saving it.

import * as editor from "./editor.js";
import * as picker from "./picker.js";
import * as preview from "./preview.js";
import { $, call, coalesced, make, plural, say } from "./shared.js";

const TYPING_PAUSE = 200;
const DONE = { content: "is the content", remove: "is removed", keep: "is kept" };

// What the gateway said of the page. `text` and `file` follow each save.
let page = null;
let lastContent = null;
let failed = { text: null, failures: [] };
let timer = 0;
let edits = Promise.resolve();

const ask = (path, body) => call(`pages/${page.id}/${path}`, body);
export const isUnsaved = () => page !== null && editor.text() !== page.text;
export const showPage = () => preview.load(`/workbench/pages/${page.id}/preview`);

export function begin(opened) {
  [page, lastContent] = [opened, null];
  picker.cancel();
  preview.tint([]);
  showPage();
  $("#markdown").replaceChildren();
  $("#baseline").textContent = `page ~${page.original.toLocaleString("en")} · without a rule ${page.generic.toLocaleString("en")}`;
  editor.start(page.text);
  return refresh();
}

const refresh = coalesced(async () => {
  clearTimeout(timer);
  const [text, tried] = [editor.text(), page];
  const result = await ask("try", { text }).catch((error) => error);
  if (text !== editor.text() || tried !== page) return;
  $("main").classList.toggle("outdated", result instanceof Error);
  if (result instanceof Error) return editor.report(result.problems ?? [], result.problems ? [] : [result.message]);
  editor.report(text === failed.text ? failed.failures : [], result.warnings);
  preview.tint(result.tints);
  showResult(result);
});

function showResult({ markdown, tokens, estimated, counts }) {
  const head = markdown.match(/^---\n.*?^---\n/ms)?.[0] ?? "";
  $("#markdown").replaceChildren(make("span", { className: "muted" }, head), markdown.slice(head.length));
  $("#tokens").textContent = (estimated ? "~" : "") + plural(tokens, "token");
  const working = counts.filter(([key]) => !key.startsWith("match.")).sort((a, b) => !a[2] - !b[2]);
  $("#counts").replaceChildren(...working.map(([key, selector, count]) => make("button", {
    className: count ? "" : "idle",
    title: "Show what it matches",
    onclick: () => {
      $('#tabs [value="page"]').click();
      picker.inspect(selector);
    },
  }, make("small", {}, `${key} `), selector, make("small", {}, ` ×${count}`))));
}

/** One edit at a time, each on the text that the last one left. Resolves to whether it was made. */
function edit(path, body, then) {
  const run = async () => {
    const [before, edited] = [editor.text(), page];
    try {
      const answer = await ask(path, { text: before, ...body });
      if (edited !== page) return false;
      const untouched = editor.text() === before;
      if (untouched) editor.replace(answer.text);
      else if (path !== "save") return run();
      await then(answer, answer.text !== before);
      return true;
    } catch (error) {
      say(error.message, "error", error.conflict && { label: "Load that version", act: reload });
      return false;
    }
  };
  return (edits = edits.then(run));
}

function act(action, selector, element) {
  // A second thought about the content takes the place of the first, unless the file had that one.
  const replaces = action === "content" ? lastContent : null;
  return edit("pick", { action, selector, replaces }, async () => {
    if (action === "content") lastContent = page.text.includes(selector) ? null : selector;
    await refresh();
    const { look, reason } = element && action !== "remove" ? preview.fateOf(element) : {};
    if (look === "dropped") say(`${selector} is under ${action}, but it still goes: ${reason}.`, "orange");
    else say(`${selector} ${DONE[action]}.`, "", { label: "Undo", act: undo });
  });
}

export function undo() {
  editor.undo();
  say("");
}

export function save() {
  return edit("save", {}, async ({ text, file }) => {
    Object.assign(page, { text, file });
    showFile();
    const { count, failures } = await ask("test", { text }).catch((error) => {
      throw new Error(`Saved ${file}, but its tests did not run. ${error.message}`);
    });
    failed = { text, failures };
    await refresh();
    if (failures.length) say(`Saved ${file}, but a test fails. Mend it, or delete it and save again.`, "orange");
    else say(`Saved ${file}. ${count === 1 ? "Its test passes" : `Its ${count} tests pass`}.`, "green");
  });
}

async function reload() {
  try {
    const { text, file } = await ask("reload");
    Object.assign(page, { text, file });
    if (file) editor.replace(text);
    showFile();
    say(file ? "This is the file as it is now. Undo brings back your version." : "The file was deleted. Save writes it anew.");
  } catch (error) {
    say(error.message, "error");
  }
}

function showFile() {
  const name = page.file?.split(/[\\/]/).at(-1);
  $("#file-name").textContent = name ? name + (isUnsaved() ? " · edited" : "") : "not saved yet";
  $("#file-name").title = page.file ?? "";
}

editor.onChange(() => {
  showFile();
  clearTimeout(timer);
  timer = setTimeout(refresh, TYPING_PAUSE);
});
picker.connect(ask, act);
$("#save").onclick = save;
$("#undo").onclick = undo;
$("#suggest").onclick = () => edit("suggest", {}, (_, changed) => {
  say(changed ? "Added what this page suggests. Check the tints before you save." : "This page suggests nothing more.");
});
