// What every part of the workbench uses: elements, calls to the gateway, and the status line.

export const $ = (selector) => document.querySelector(selector);

/** Strings among the children become text, never markup. */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const plural = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** Rejects with an Error that has the gateway's `problems` and `conflict`, where it gave them. */
export async function call(path, body = {}) {
  const content = body instanceof Blob ? { body } : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(`/workbench/${path}`, { method: "POST", ...content }).catch(() => {
    throw new Error("The gateway does not answer. Is it still running?");
  });
  if (response.ok) return response.json();
  if (response.headers.get("Content-Type") !== "application/json") {
    // The gateway's Markdown: front matter, a heading, then the cause.
    throw new Error((await response.text()).trim().split("\n\n").at(-1));
  }
  const { error, ...details } = await response.json();
  throw Object.assign(new Error(error), details);
}

/** `tone` is a class. An `offer` is a button's label and what it does. */
export function say(message, tone = "", offer = null) {
  const [text, button] = $("#status").children;
  Object.assign($("#status"), { hidden: !message, className: tone });
  text.textContent = message;
  Object.assign(button, { hidden: !offer, textContent: offer?.label ?? "", onclick: offer?.act });
}

/** Runs `task` one at a time. However often it is asked for meanwhile, it runs once more. */
export function coalesced(task) {
  let running = null;
  let again = false;
  return () => {
    again = true;
    running ??= (async () => {
      while (again) {
        again = false;
        await task();
      }
    })().finally(() => (running = null));
    return running;
  };
}
