// Refetches the page and patches in what changed, which keeps scrolling, focus and selections.
"use strict";

const PAUSE_MS = 1000;
const PATIENCE_MS = 10000;

function patch(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (shown.nodeName !== fresh.nodeName || shown.nodeType !== Node.ELEMENT_NODE) {
    shown.replaceWith(fresh);
    return;
  }
  for (const name of shown.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
  const [before, after] = [[...shown.childNodes], [...fresh.childNodes]];
  after.forEach((child, at) => (at < before.length ? patch(before[at], child) : shown.append(child)));
  before.slice(after.length).forEach((child) => child.remove());
}

let updated = new Date();

async function refresh() {
  const stale = document.getElementById("stale");
  try {
    const reply = await fetch(location.href, { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (reply.status === 401) throw new RangeError("The token has changed: open the new link.");
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    patch(document.querySelector("main"), page.querySelector("main"));
    updated = new Date();
    stale.hidden = true;
  } catch (error) {
    const cause = error instanceof RangeError ? error.message : "The coordinator does not answer.";
    stale.textContent = `${cause} This page is as of ${updated.toLocaleString()}.`;
    stale.hidden = false;
  }
}

(async () => {
  for (;;) {
    await new Promise((wake) => setTimeout(wake, PAUSE_MS));
    if (!document.hidden) await refresh();
  }
})();
