// What the pointer does to things on the table: hovering reads one, and a click plays it or asks about it.

import { play } from "./actions.js";
import { h, sentence, words } from "./dom.js";
import { explainNumber, reasonList, refusals } from "./explain.js";
import { closeDialog, closePopover, isPinned, openPopover } from "./overlays.js";
import { card, valuesOf } from "./pieces.js";
import { cardsOf, previewOf, told } from "./previews.js";
import { isPlayer, movesOf, store } from "./store.js";
import { inside } from "./zones.js";

const THINGS = "[data-refs], [data-card]";
const TARGETS = `${THINGS}, [data-move]`;
const MOST_PREVIEWED = 8;
const MOST_NAMED = 2;
let hovering = null;
let timer = null;
let touching = false;
let lastClick = -Infinity;

export const refsOf = (element) => JSON.parse(element.dataset.refs ?? "[]");
const lightsOf = (element) => JSON.parse(element?.dataset.lights ?? "[]");
const thingOf = (element) =>
  store.things.get(refsOf(element)[0] ?? lightsOf(element)[0]) ?? store.catalogue.cards.get(element.dataset.card);
const movesAt = (element) =>
  element.dataset.move
    ? store.scene.view.decision.moves.filter((move) => move.text === element.dataset.move)
    : movesOf(refsOf(element));

function closeUp(thing) {
  if (!thing.name) return h("p.note", null, thing.back ? `Face down: ${thing.back}` : "Face down");
  const whole = (shown) => card(shown, { whole: true, inside: isPlayer(shown) ? [] : inside(shown) });
  return [[thing, ...cardsNamedBy(thing)].map(whole), glossary(thing)];
}

/** What the values on a card mean, where the rules say. */
function glossary(thing) {
  const line = ({ label, name, sort }) => {
    const meaning = sort !== "fact" && store.catalogue.meanings.get(`${thing.kind}.${name}`);
    return meaning ? h("p", null, h("b", null, sentence(label)), `: ${meaning}`) : [];
  };
  const lines = valuesOf(thing, true).flatMap(line);
  return lines.length > 0 && h(".note", null, lines);
}

/** Whether a card is drawn with all that its close-up would say. */
function isWhole(element, thing) {
  if (!element.matches(".card") || !thing.name || cardsNamedBy(thing).length || glossary(thing)) return false;
  const said = element.innerText.toLowerCase();
  const parts = card(thing, { whole: true }).querySelectorAll(".text, .stat b, .stat.flag, img");
  return [...parts].every((part) => part.textContent && said.includes(part.textContent.toLowerCase()));
}

/** The cards that a card's printed values name, such as the one that it sells. */
function cardsNamedBy(thing) {
  const values = thing && !isPlayer(thing) ? Object.values({ ...thing.printed, ...thing.fields, ...thing.facts }) : [];
  const names = new Set(values.filter((name) => name !== thing.name));
  return [...names].flatMap((name) => store.catalogue.cards.get(name) ?? []).slice(0, MOST_NAMED);
}

const shownWith = (thing) => (thing ? [thing, ...cardsNamedBy(thing)].map(({ name }) => name) : []);

function mentions(text, name) {
  return ` ${text.replace(/[,()]/g, " ")} `.includes(` ${name.replace(/[,()]/g, " ")} `);
}

/** The spaces that a thing's values name, such as where a cargo is bound. */
function placesNamedBy(thing) {
  const values = Object.values({ ...thing?.printed, ...thing?.fields, ...thing?.facts }).flat();
  return store.scene.view.spaces.filter((space) => values.includes(space.name)).map((space) => space.ref);
}

/** Lights what a move concerns, and the spaces that a card names. `more` are cards that the move would bring. */
function light(element, more = []) {
  const own = lightsOf(element);
  const things = own.length ? own.map((ref) => store.things.get(ref)) : [element && thingOf(element)];
  const refs = new Set([...own, ...[...things, ...more].flatMap(placesNamedBy)]);
  for (const other of document.querySelectorAll("[data-refs]"))
    other.classList.toggle(
      "lit",
      refsOf(other).some((ref) => refs.has(ref)),
    );
}

/** Shows moves beside the element that was clicked, for a second click to play one. */
function propose(element, thing, moves, isBrief = false) {
  const choose = (move) => (event) => {
    play(move.text, event);
    closeDialog();
  };
  const buttons = moves.map((move) =>
    h("button.move", { class: [moves.length === 1 && "strong"], onclick: choose(move) }, sentence(move.label)),
  );
  const isPlain = moves.length > 0 && !thing?.text && (thing?.hints?.symbol || element.matches(".square"));
  const isOption = !thing && element.matches(".card");
  const asking = moves.some((move) => !move.action) && h("p.note", null, store.scene.view.decision.question);
  const add = openPopover(element, [thing && !isPlain && !(isBrief && isWhole(element, thing)) && closeUp(thing), asking, buttons], true);
  element.classList.add("chosen");
  light(element);
  Promise.all(moves.length > MOST_PREVIEWED ? [] : moves.map(previewOf)).then((previews) => {
    previews.forEach((preview, at) => buttons[at].after(...told(preview, shownWith(thing), isOption)));
    add();
  });
  return add;
}

/** Why an action that is offered for other spaces is not for this one. */
async function refusedLikeOthers({ ref, name }) {
  const { spaces, decision } = store.scene.view;
  const isSpace = (other) => spaces.some((space) => space.ref === other);
  const like = isSpace(ref) && decision.moves.find((move) => move.action && move.refs.some(isSpace));
  const found = like ? (await refusals(`${words(like.action)} ${name}`)).refusals : [];
  return found.map((refusal) => ({ ...refusal, move: `${like.verb} ${name}` }));
}

/** The thing in full, with its moves, or with why it has none. */
export async function inspect(element) {
  const thing = thingOf(element);
  if (!thing) return;
  // A token may hide the space that it stands on, so that space's moves are offered with it.
  const under = element.matches(".token") && element.closest(".spot")?.querySelector(".space");
  const moves = under ? movesOf([...refsOf(element), ...refsOf(under)]) : movesAt(element);
  const add = propose(element, thing, moves);
  if (!store.scene.ticket || !thing.name || !thing.ref || isPlayer(thing)) return;
  const found = (await refusals()).refusals.filter(
    (refusal) => refusal.move !== thing.name && mentions(refusal.move, thing.name),
  );
  if (!found.length && !moves.length) found.push(...(await refusedLikeOthers(thing)));
  if (found.length) add(h(".note", null, h("h4", null, "Why not"), reasonList(found)));
  else if (!moves.length) add(h("p.note", null, "You can do nothing with this just now. ", store.scene.view.decision.question));
}

async function onClick(event) {
  const explain = event.target.closest("[data-explain]");
  const element = event.target.closest(TARGETS);
  if (explain) return explainNumber(JSON.parse(explain.dataset.explain));
  // Half of a double click is no second thought.
  const again = element?.matches(".chosen") && (touching || event.detail < 2 || event.timeStamp - lastClick > 400);
  lastClick = event.timeStamp;
  if (!event.target.closest(".popover")) closePopover();
  if (!element) return undefined;
  const moves = movesAt(element);
  // A finger cannot hover, and easily slips, so its first tap only shows what it would play.
  if (moves.length === 1 && (again || !touching)) {
    const { ticket } = store.scene;
    const isSafe = again || (await previewOf(moves[0]))?.warning === "";
    if (ticket !== store.scene.ticket) return undefined;
    if (isSafe) {
      closeDialog();
      return play(moves[0].text, event);
    }
    return element.isConnected ? propose(element, thingOf(element), moves, !touching) : undefined;
  }
  if (!element.dataset.move) return inspect(element);
  return propose(element, thingOf(element), moves);
}

function hover(element) {
  if (element === hovering || isPinned()) return;
  hovering = element;
  clearTimeout(timer);
  closePopover();
  if (!element || element.matches(".face, .square")) return;
  timer = setTimeout(
    async () => {
      const moves = element.isConnected ? movesAt(element) : [];
      const preview = moves.length === 1 && (await previewOf(moves[0]));
      if (element !== hovering || !element.isConnected || isPinned()) return;
      const thing = thingOf(element);
      const isButton = element.matches("button.move");
      const clicks = preview?.warning ? "Click twice" : "Click";
      const hint = moves.length === 1 ? `${clicks} to ${moves[0].label}` : `Click for ${moves.length} moves`;
      const content = [
        thing && (!isButton || thing.text) && !isWhole(element, thing) && closeUp(thing),
        moves.length > 0 && !element.dataset.move && h("p.note.offer", null, hint),
        told(preview, shownWith(thing), !thing && !isButton),
      ];
      if (content.flat().some(Boolean)) openPopover(element, content, false);
      if (preview) light(element, cardsOf(preview));
    },
    element.matches(".card") ? 500 : 180,
  );
}

export function listenToPointer() {
  document.addEventListener("click", onClick);
  document.addEventListener("pointerdown", (event) => (touching = event.pointerType !== "mouse"));
  document.addEventListener("keydown", () => (touching = false));
  document.addEventListener("contextmenu", (event) => {
    const element = event.target.closest(THINGS);
    if (!element) return;
    event.preventDefault();
    inspect(element);
  });
  document.addEventListener("pointerover", (event) => {
    if (event.pointerType === "touch") return;
    if (!isPinned()) light(event.target.closest(`[data-lights], ${THINGS}`));
    hover(event.target.closest(TARGETS));
  });
  document.addEventListener("focusin", ({ target }) => {
    if (!target.matches(":focus-visible")) return;
    if (!isPinned()) light(target.closest(`[data-lights], ${THINGS}`));
    hover(target.closest(TARGETS));
  });
}
