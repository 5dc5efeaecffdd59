// What the page knows: the scene that the server last sent, indexed for drawing.

import { tint } from "./dom.js";

const SEAT_COLOURS = ["#5bc0eb", "#f07c9a", "#9bd46a", "#b79cf2", "#f2935c", "#6fdcc4", "#d6d6d6"];

export const store = {
  scene: null,
  /** What is printed in the box. */
  catalogue: { version: null, cards: new Map(), order: new Map(), headings: {}, steps: false, faces: [], about: "" },
  /** What to ask the server for. A reload keeps it. */
  look: {
    seat: "first",
    at: null,
    timeline: false,
    turns: 24,
    detail: false,
    ...JSON.parse(sessionStorage.getItem(`look ${location.pathname}`)),
  },
  /** Every player, space and piece in the view, by ref. */
  things: new Map(),
  /** The moves that concern each ref, if this page may play them. */
  moves: new Map(),
  /** The players and pieces that stand on each space. */
  standing: new Map(),
  online: true,
};

export function take(scene) {
  const { things, moves, standing } = store;
  store.scene = scene;
  for (const index of [things, moves, standing]) index.clear();
  if (!scene.view) return;
  const { table, players, spaces, decision } = scene.view;
  for (const space of spaces) standing.set(space.name, []);
  const visit = (thing) => {
    things.set(thing.ref ?? "", thing);
    standing.get(thing.hints?.at)?.push(thing);
    for (const zone of thing.zones ?? []) zone.pieces.forEach(visit);
  };
  [...players, table, ...spaces].forEach(visit);
  for (const move of scene.ticket ? decision.moves : []) {
    for (const ref of new Set(move.refs)) moves.set(ref, [...(moves.get(ref) ?? []), move]);
  }
}

export function takeCatalogue(version, data) {
  const cards = new Map(data.cards.map((card) => [card.name, card]));
  const order = new Map([...cards.keys()].map((name, at) => [name, at]));
  const [called, meanings] = [data.called, data.meanings].map((byField) => new Map(Object.entries(byField)));
  const lettering = Object.entries(data.lettering).map(([part, byName]) => [part, new Map(Object.entries(byName))]);
  store.catalogue = { ...data, ...Object.fromEntries(lettering), version, cards, order, called, meanings };
}

export const isHost = () => Boolean(store.scene?.host);
export const isPlayer = (thing) => "title" in thing;
export const isOnMap = (thing) => store.standing.has(thing.hints?.at);
export const isPicked = (ref) => store.scene.view.decision?.picked?.includes(ref) ?? false;
export const movesOf = (refs) => [...new Set(refs.flatMap((ref) => store.moves.get(ref) ?? []))];
export const playerNamed = (name) => store.scene.view.players.findIndex((player) => player.name === name);

export function seatTint(seat) {
  return tint(store.scene.view.players[seat]?.hints.colour, SEAT_COLOURS[seat % SEAT_COLOURS.length]);
}

export function tintOf(thing) {
  if (isPlayer(thing)) return seatTint(playerNamed(thing.name));
  return tint(thing.hints?.colour ?? store.catalogue.cards.get(thing.name)?.hints.colour);
}
