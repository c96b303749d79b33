"use strict";
// The secret's cookie goes to /recent and not to /, so the lists come from there.
async function showActivity() {
  const response = await fetch("/recent").catch(() => null);
  if (!response?.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("activity");
  const shown = document.getElementById("activity");
  if (!fresh.isEqualNode(shown) && !shown.contains(document.activeElement)) shown.replaceWith(fresh);
  setTimeout(() => requestAnimationFrame(showActivity), 3000); // A hidden tab draws no frames, and so waits.
}

showActivity();
