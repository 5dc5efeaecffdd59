// Keeps the whole table in sight: it is drawn tighter, then smaller, and scrolls only when that is not enough.

import { byId } from "./dom.js";

/** Each class of the page saves more room than the one before, and adds to it. */
const DENSITIES = ["snug", "tight", "cramped"];
const STEPS = [
  { zoom: 1.3, least: 1450 },
  { zoom: 1.15, least: 1300 },
  { zoom: 1 },
  { zoom: 1, density: 1 },
  { zoom: 1, density: 2 },
  { zoom: 0.93, density: 2 },
  { zoom: 0.86, density: 2 },
  { zoom: 0.86, density: 3 },
  { zoom: 0.78, density: 3 },
];
let current = 0;

/** Unless `afresh`, it only ever shrinks, so that the table does not breathe with every move. */
export function fit(afresh) {
  const board = byId("board");
  const width = board.parentElement.clientWidth;
  for (current = afresh ? 0 : current; ; current++) {
    const { zoom, least = 0, density = 0 } = STEPS[current];
    if (width < least) continue;
    board.style.zoom = zoom;
    DENSITIES.forEach((name, at) => document.body.classList.toggle(name, at < density));
    if (board.scrollHeight <= board.clientHeight + 1 || current === STEPS.length - 1) return;
  }
}
