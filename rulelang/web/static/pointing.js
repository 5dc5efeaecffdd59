// What the pointer does to things on the table: hovering reads one, and a click plays it or asks about it.

import { play } from "./actions.js";
import { h, sentence } from "./dom.js";
import { explainNumber, reasonList, refusals } from "./explain.js";
import { closeDialog, closePopover, isPinned, openPopover } from "./overlays.js";
import { card } from "./pieces.js";
import { isPlayer, movesOf, store } from "./store.js";
import { inside } from "./zones.js";

const THINGS = "[data-refs], [data-card]";
let hovering = null;
let timer = null;

export const refsOf = (element) => JSON.parse(element.dataset.refs ?? "[]");
const thingOf = (element) => store.things.get(refsOf(element)[0]) ?? store.catalogue.cards.get(element.dataset.card);

function closeUp(thing) {
  if (!thing.name) return h("p.note", null, thing.back ? `Face down: ${thing.back}` : "Face down");
  return card(thing, { whole: true, inside: isPlayer(thing) ? [] : inside(thing) });
}

function mentions(text, name) {
  return ` ${text.replace(/[,()]/g, " ")} `.includes(` ${name.replace(/[,()]/g, " ")} `);
}

/** The thing in full, with its moves, or with why it has none. */
export async function inspect(element) {
  const thing = thingOf(element);
  if (!thing) return;
  // A token may hide the space that it stands on, so that space's moves are offered with it.
  const under = element.matches(".token") && element.closest(".spot")?.querySelector(".space");
  const moves = movesOf([...refsOf(element), ...(under ? refsOf(under) : [])]);
  const choose = (move) => (event) => {
    play(move.text, event);
    closeDialog();
  };
  const buttons = moves.map((move) => h("button.move", { onclick: choose(move) }, sentence(move.text)));
  const add = openPopover(element, [closeUp(thing), buttons], true);
  if (!store.scene.ticket || !thing.name || !thing.ref || isPlayer(thing)) return;
  const found = (await refusals()).filter(
    (refusal) => refusal.move !== thing.name && mentions(refusal.move, thing.name),
  );
  if (found.length) add(h(".note", null, h("h4", null, "Why not"), reasonList(found)));
  else if (!moves.length) add(h("p.note", null, "It is not among the options of this decision."));
}

function onClick(event) {
  const explain = event.target.closest("[data-explain]");
  const element = event.target.closest(THINGS);
  if (explain) return explainNumber(JSON.parse(explain.dataset.explain));
  if (!event.target.closest(".popover")) closePopover();
  if (!element || element.dataset.move) return undefined;
  const moves = movesOf(refsOf(element));
  // A finger cannot hover, so it is shown a small thing, or a move that is not plain, before it plays.
  const blind = event.pointerType === "touch" && !element.matches(".face, .square, .space, .back");
  if (moves.length !== 1 || blind) return inspect(element);
  closeDialog();
  return play(moves[0].text, event);
}

function light(element) {
  const refs = new Set(JSON.parse(element?.dataset.lights ?? "[]"));
  for (const other of document.querySelectorAll("[data-refs]"))
    other.classList.toggle(
      "lit",
      refsOf(other).some((ref) => refs.has(ref)),
    );
}

function hover(element) {
  if (element === hovering || isPinned()) return;
  hovering = element;
  clearTimeout(timer);
  closePopover();
  if (!element || element.matches(".face, .square")) return;
  timer = setTimeout(
    () => {
      const thing = element.isConnected && !isPinned() && thingOf(element);
      const moves = movesOf(refsOf(element));
      const hint = moves.length === 1 ? `Click to ${moves[0].text}` : `Click for ${moves.length} moves`;
      if (thing) openPopover(element, [closeUp(thing), moves.length > 0 && h("p.note.offer", null, hint)], false);
    },
    element.matches(".card") ? 500 : 180,
  );
}

export function listenToPointer() {
  document.addEventListener("click", onClick);
  document.addEventListener("contextmenu", (event) => {
    const element = event.target.closest(THINGS);
    if (!element) return;
    event.preventDefault();
    inspect(element);
  });
  document.addEventListener("pointerover", (event) => {
    if (event.pointerType === "touch") return;
    light(event.target.closest("[data-lights]"));
    hover(event.target.closest(THINGS));
  });
  document.addEventListener("focusin", ({ target }) => {
    if (!target.matches(":focus-visible")) return;
    light(target.closest("[data-lights]"));
    hover(target.closest(THINGS));
  });
}
