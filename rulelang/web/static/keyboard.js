// Playing by keyboard.

import { undo } from "./actions.js";
import { goToMove, passes } from "./dock.js";
import { h } from "./dom.js";
import { showWhyNot } from "./explain.js";
import { closePopover, openDialog, toast } from "./overlays.js";
import { inspect } from "./pointing.js";
import { isHost, store } from "./store.js";
import { step } from "./timeline.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const HELP = [
  ["A to Z, 0 to 9", "Go to the move with that word or number, as F for Fold"],
  ["Tab", "Go to the next legal card or move"],
  ["Arrows", "Go to anything on the table"],
  ["Enter", "Play it, or ask about it"],
  ["I", "Read it closely, as a right click does"],
  ["W", "Ask why a move is not offered"],
  ["U", "Take back your last move"],
  ["[ and ]", "Step back and on through the game", true],
  ["?", "This help"],
];
/** Keys within so many milliseconds of each other spell one word. */
const PAUSE = 1500;
let typed = { text: "", at: -Infinity, ticket: null };

const isShown = (element) => Boolean(element.offsetParent);

export function showHelp() {
  const rows = HELP.filter(([, , hosts]) => !hosts || isHost());
  const { about } = store.catalogue;
  openDialog(
    store.scene.view.game,
    about && h("p", null, about),
    h(
      "p.hint",
      null,
      "What you can play is lit in gold: click it, or one of the listed moves. By touch, tap twice. Click anything else to read it and to see why it cannot be played.",
    ),
    h(
      "table.keys",
      null,
      rows.map(([key, meaning]) => h("tr", null, h("th", null, h("kbd", null, key)), h("td", null, meaning))),
    ),
  );
}

/** To the nearest control that way, favouring those straight ahead. */
function walk([dx, dy]) {
  const all = [...document.querySelectorAll(":is(#board, #rivals, #offer, #dock) button")].filter(isShown);
  if (!all.includes(document.activeElement))
    return (all.find((button) => button.closest(".legal, .move")) ?? all[0])?.focus();
  const centre = (element) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return [left + width / 2, top + height / 2];
  };
  const [x, y] = centre(document.activeElement);
  const cost = (element) => {
    const [ex, ey] = centre(element);
    const ahead = (ex - x) * dx + (ey - y) * dy;
    return ahead > 2 ? ahead + 3 * Math.abs((ex - x) * dy + (ey - y) * dx) : Infinity;
  };
  const [best] = all.map((element) => [cost(element), element]).sort((a, b) => a[0] - b[0]);
  return best[0] < Infinity && best[1].focus();
}

/**
 * Goes to a move with a word that starts as typed: a whole word first, and last a pass or a word that tells no move from
 * the next. The same letter again goes to the next.
 */
function seek(text, again) {
  const { moves } = store.scene.view.decision;
  const wordsOf = (words) => words.toLowerCase().split(/[^\p{L}\p{N}]+/u);
  const fits = (words) => wordsOf(words).some((word) => word.startsWith(text));
  const rank = (move) => {
    const { label, verb } = move;
    if (wordsOf(label).includes(text)) return 0;
    if (passes(move)) return 3;
    if (fits(verb) && moves.filter((other) => other.verb === verb).length === 1) return 1;
    return fits(label.replace(verb, "")) ? 2 : 4;
  };
  const found = moves.filter((move) => fits(`${move.label} ${move.text}`)).sort((a, b) => rank(a) - rank(b));
  const current = document.activeElement.closest("[data-move]")?.dataset.move;
  const next = again ? found.findIndex((move) => move.text === current) + 1 : 0;
  if (found.length) return goToMove(found[next % found.length]);
  document.activeElement.blur();
  return toast(`No move has “${text}”.`);
}

function type(key, begun, at) {
  const { ticket } = store.scene;
  const again = typed.ticket === ticket && typed.text === key && !/\d/.test(key);
  typed = { text: begun && !again ? typed.text + key : key, at, ticket };
  seek(typed.text, again);
}

function onKey(event) {
  const { target, timeStamp } = event;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  document.body.classList.add("keyboard");
  if (key === "Escape" || key === "Enter") typed.at = -Infinity;
  if (key === "Escape" && !document.querySelector(".popover, dialog")) document.body.classList.remove("side-open");
  if (key === "Escape") return closePopover();
  if (event.repeat && (key === "Enter" || /^\d$/.test(key)) && !target.matches("input")) return event.preventDefault();
  const typing = target.matches("input:not([type=range]), select, textarea") || target.closest("dialog");
  const modified = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (typing || modified || !store.scene?.view) return undefined;
  const thing = target.closest("[data-refs], [data-card]");
  const spelling = /^[\p{L}\p{N}]$/u.test(key) && store.scene.ticket;
  const begun = timeStamp - typed.at < PAUSE && typed.ticket === store.scene.ticket;
  if (key in ARROWS && !target.closest("#side, #timeline, .popover")) walk(ARROWS[key]);
  else if (spelling && (begun || !"iwu".includes(key))) type(key, begun, timeStamp);
  else if (key === "i" && thing) inspect(thing);
  else if (key === "w" && store.scene.ticket) showWhyNot();
  else if (key === "u" && !event.repeat) undo();
  else if ((key === "[" || key === "]") && isHost()) step(key === "[" ? -1 : 1);
  else if (key === "?") showHelp();
  else return undefined;
  return event.preventDefault();
}

export function listenToKeys() {
  document.addEventListener("keydown", onKey);
  document.addEventListener("pointerdown", () => document.body.classList.remove("keyboard"));
}
