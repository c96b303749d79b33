// Opening a page, and the keys and tabs of the whole workbench.

import * as picker from "./picker.js";
import * as preview from "./preview.js";
import * as rule from "./rule.js";
import { $, call, make, say } from "./shared.js";

let openings = 0;
let openUrl = "";

/** `query` opens the same page again, after a reload. */
async function open(path, body, query) {
  if (rule.isUnsaved() && !confirm("The rule has changes that are not saved. Open another page?")) return;
  const turn = ++openings;
  say("Opening…");
  try {
    const page = await call(`open/${path}`, body);
    if (turn !== openings) return;
    history.replaceState(null, "", `/workbench${query}`);
    $("#url").value = openUrl = page.url;
    $("#welcome").hidden = true;
    $("main").hidden = $("#tabs").hidden = false;
    say(page.status === 200 ? "" : `The site answered ${page.status}, so this may not be the page itself.`, "orange");
    await rule.begin(page);
  } catch (error) {
    if (turn === openings) say(error.message, "error");
  }
}

const whole = (address) => (/^[a-z]+:\/\//i.test(address) ? address : `https://${address}`);

function openAddress(address) {
  if (address === `${location.origin}/demo`) return open("demo", {}, "?demo");
  return open("url", { url: whole(address) }, `?${new URLSearchParams({ url: whole(address) })}`);
}

function openFile(file) {
  // The address of the page before is not this file's.
  const typed = $("#url").value.trim();
  const url = typed && typed !== openUrl ? whole(typed) : "";
  if (file) open(`file?${new URLSearchParams({ url })}`, file, "");
}

async function listRecent() {
  const pages = await call("recent").catch((error) => say(error.message, "error"));
  if (!pages?.length) return;
  $("#recent").replaceChildren(...pages.map(({ id, url, title }) => make("li", {},
    make("a", { href: `/workbench?${new URLSearchParams({ recent: id })}` }, title || url),
    make("small", { className: "muted" }, url),
  )));
}

function press(event) {
  const typing = event.target.matches?.("textarea, input:not([type=checkbox])") && event.key !== "Escape";
  const command = event.ctrlKey || event.metaKey;
  if ($("main").hidden || event.altKey) return;
  if (command && event.key === "s") rule.save();
  else if (command && event.key === "z" && !typing) rule.undo();
  else if (command || typing || !picker.press(event.key.length === 1 ? event.key.toLowerCase() : event.key)) return;
  event.preventDefault();
}

$("#open").onsubmit = (event) => {
  event.preventDefault();
  openAddress($("#url").value.trim());
};
$("#choose").onclick = () => $("#file").click();
$("#file").onchange = ({ target }) => {
  openFile(target.files[0]);
  target.value = "";
};
$("#styled").onchange = rule.showPage;
for (const button of $("#tabs").children) {
  button.onclick = () => {
    document.body.dataset.tab = button.value;
    for (const each of $("#tabs").children) each.ariaPressed = String(each === button);
  };
}
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (type === "drop") openFile(event.dataTransfer.files[0]);
  });
}
addEventListener("keydown", press);
addEventListener("beforeunload", (event) => rule.isUnsaved() && event.preventDefault());
preview.listeners.key = press;

const query = new URLSearchParams(location.search);
if (query.has("demo")) open("demo", {}, "?demo");
else if (query.get("recent")) open("recent", { id: query.get("recent") }, location.search);
else if (query.get("url")) openAddress(($("#url").value = query.get("url")));
else $("#url").focus();
listRecent();
