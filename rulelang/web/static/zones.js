// A zone drawn: spread out, or as a pile that opens on a click.

import { h, sentence, words } from "./dom.js";
import { openDialog } from "./overlays.js";
import { back, backTint, card, chip, seatMark, symbolCard } from "./pieces.js";
import { isOnMap, isPicked, movesOf, store, tintOf } from "./store.js";

const MOST_SPREAD = 14;

export const lying = (zone) => zone.pieces.filter((piece) => !isOnMap(piece));
export const labelOf = (zone) => (zone.key ? words(zone.key) : zone.label === "box" ? "out of play" : zone.label);
const hasSymbol = (piece) => Boolean(piece.hints?.symbol) && !piece.text;

/** Pieces that nothing tells apart, as [piece, refs]. */
function stacks(pieces) {
  const found = new Map();
  for (const piece of pieces) {
    const alike = piece.name && !hasSymbol(piece) && piece.zones?.every((zone) => !zone.pieces.length);
    const key = alike ? JSON.stringify([{ ...piece, ref: null, zones: null }, isPicked(piece.ref)]) : piece.ref;
    if (!found.has(key)) found.set(key, [piece, []]);
    found.get(key)[1].push(piece.ref);
  }
  return [...found.values()];
}

/** What lies on a piece, but for a lone token that only says its name again. */
export function inside(piece) {
  const isEcho = ([token, ...more]) => !more.length && piece.name.startsWith(`${token.name} (`);
  return (piece.zones ?? [])
    .filter((zone) => zone.pieces.length && !isEcho(zone.pieces))
    .map((zone) => h(".inside", { role: "group", "aria-label": zone.label }, spread(zone.pieces, "chips")));
}

/** `size` is "cards" or "chips". With `owners`, each card says whose it is. */
export function spread(pieces, size, owners = false) {
  const small = size === "chips";
  return stacks(pieces).map(([piece, refs]) => {
    if (!piece.name) return back(piece, small);
    const owner = owners && Number.isInteger(piece.owner) && seatMark(piece.owner);
    if (hasSymbol(piece)) return symbolCard(piece, refs, small, owner);
    return small ? chip(piece, refs, inside(piece)) : card(piece, { refs, inside: inside(piece), owner });
  });
}

/** A hand of plain cards is held in the order of the box. */
export function held(zone) {
  const order = (piece) => store.catalogue.order.get(piece.name) ?? 0;
  const pieces = lying(zone);
  return zone.sight === "seen by owner" && pieces.every(hasSymbol)
    ? pieces.sort((a, b) => order(a) - order(b))
    : pieces;
}

/** One's `own` cards are spread out however many they are. */
export function isPile(zone, own = false) {
  const pieces = lying(zone);
  if (zone.sight === "shows top" || movesOf(pieces.map((piece) => piece.ref)).length) return false;
  if (zone.sight === "seen by nobody" || zone.pile) return true;
  if (pieces.length && pieces.every((piece) => !piece.name)) return true;
  if (own && pieces.some((piece) => piece.text)) return false;
  return zone.sight !== "seen by owner" && stacks(pieces).length > (pieces.every(hasSymbol) ? 2 : 1) * MOST_SPREAD;
}

function browse(zone) {
  const known = zone.pieces.filter((piece) => piece.name);
  const unknown = zone.pieces.length - known.length;
  const count = `${zone.pieces.length} in all${unknown ? `, of which ${unknown} face down` : ", top first"}.`;
  const cards = known.slice(0, 300).map((piece) => spread([piece], "cards"));
  openDialog(sentence(labelOf(zone)), h("p.hint", null, count), h(".row", null, cards)).classList.add("wide");
}

export function pile(zone) {
  const { pieces } = zone;
  const open = pieces.length && zone.sight === "seen by all" && pieces[0].name;
  const fanned = zone.sight === "seen by owner" && pieces.slice(1, MOST_SPREAD).map(() => h("span.heap.fanned"));
  return h(
    "button.pile",
    {
      class: [open && "open"],
      style: open ? tintOf(pieces.at(-1)) : backTint(pieces[0].back ?? ""),
      "data-zone": zone.name,
      "aria-label": `${zone.label}: ${pieces.length}`,
      tabindex: -1,
      onclick: () => browse(zone),
    },
    h("span.fan", null, fanned, h("span.heap", null, pieces.length)),
    h("span.label", null, labelOf(zone)),
  );
}

/** Plain cards that have left a zone together stay beside it, until the next do. */
export function lastTrick(zone) {
  const trick = store.scene.tricks.find((found) => found.zone === zone.name);
  const everything = [...store.things.values()];
  const pieces = trick?.cards.map(([name]) => everything.find((piece) => piece.name === name)) ?? [];
  if (!trick || !pieces.every((piece) => piece && hasSymbol(piece))) return null;
  const played = (piece, at) =>
    h("span.played", null, symbolCard({ ...piece, ref: null }, [], true), seatMark(trick.cards[at][1]));
  return h(
    "section.zone.departed",
    { inert: true },
    h("h3", null, `Last ${labelOf(zone)}`, trick.taker !== null && [", taken by ", seatMark(trick.taker)]),
    h(".row", null, pieces.map(played)),
  );
}

export function zoneBox(zone, size, owners = false) {
  const top = zone.sight === "shows top";
  const pieces = held(zone).filter((piece, at) => !top || !at || store.moves.has(piece.ref));
  const count = h("button.count", { tabindex: -1, onclick: () => browse(zone) }, zone.pieces.length);
  const drawn = pieces.length ? spread(pieces, size, owners) : [h(".slot")];
  const cards = drawn.every((element) => element.matches(".card")) ? drawn : [];
  const total = (name) => cards.reduce((sum, element) => sum + Number(element.style.getPropertyValue(name)), 0);
  // Where zones run on in the same rows, the first card of each carries its heading.
  cards[0]?.setAttribute("data-heading", labelOf(zone) + (pieces.length > 4 ? ` · ${pieces.length}` : ""));
  return h(
    "section.zone",
    {
      class: [size, cards.length > 0 && "spread", top && "top", top && zone.pieces.length > 1 && "deck"],
      style: { "--wide": total("--wide"), "--least": total("--least"), "--cards": cards.length },
      "data-zone": zone.name,
      "aria-label": zone.label,
    },
    h("h3", null, labelOf(zone), (top || zone.pieces.length > 4) && count),
    h(".row", null, drawn),
  );
}
