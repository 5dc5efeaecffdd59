// One thing drawn: as a card, a chip, a token, a back or a die; and its numbers.

import { h, kindName, sentence, spell, svg, tint, words } from "./dom.js";
import { cornerPlate, cornersOf, emblemOf, iconOfField, textOf, valueWithIcons } from "./lettering.js";
import { isHost, isPicked, isPlayer, movesOf, playerNamed, seatTint, store, tintOf } from "./store.js";

const BACKS = ["#27435c", "#67291f", "#1f4f3b", "#6e4a0c", "#472d5e", "#15505a", "#6b2449", "#3d4d16"];
const MOST_PRINTED = 3;
const PIPS = [[], [4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export const isBlank = (value) => !value || (Array.isArray(value) && !value.length);

/** A score or a fact that rests on something hidden is shown as unknown. */
export const factsOf = ({ facts, guessed = [] }) => ({
  ...facts,
  ...Object.fromEntries(guessed.map((label) => [label, "?"])),
});
export const scoreOf = ({ score, score_guessed }) => (score_guessed ? "?" : score === null ? "–" : spell(score));

/** What makes an element stand for things: a click finds them by these, and legal ones light up. */
export function handle(thing, refs = thing.ref ? [thing.ref] : []) {
  const legal = movesOf(refs).length > 0;
  return {
    outer: {
      class: [legal && "legal", refs.some(isPicked) && "picked", thing.guess && "guess"],
      "data-refs": refs.length ? JSON.stringify(refs) : null,
      "data-card": refs.length ? null : thing.name,
      "data-key": refs.length && thing.name ? thing.name : null,
      style: thing.name ? tintOf(thing) : backTint(thing.back),
    },
    focus: { tabindex: legal ? 0 : -1 },
  };
}

function button(selector, thing, refs, properties, ...children) {
  const { outer, focus } = handle(thing, refs);
  return h(`button${selector}`, { ...outer, ...focus, ...properties }, children);
}

/** What a designer's own sheet calls a field. Its value is never shown without that. */
const headingOf = (name, sort) =>
  sort !== "fact" && Object.hasOwn(store.catalogue.headings, name) ? store.catalogue.headings[name] : undefined;

const labelOf = ({ kind }, name) => store.catalogue.called.get(`${kind ?? "Player"}.${name}`) ?? words(name);

/** Each value worth showing, as {label, value, sort, name}. `brief` leaves out what the card's text says anyway. */
export function valuesOf(thing, brief) {
  const own = new Set((thing.zones ?? []).flatMap((zone) => zone.pieces.map((piece) => piece.name)));
  if (brief && isPlayer(thing)) own.add(thing.hints.name);
  const said = (value) => (typeof value === "string" || value >= 100) && thing.text?.includes(value);
  const isCalled = (name) => labelOf(thing, name) !== words(name);
  const kept = (value, name) => !isBlank(value) && !(brief && ((said(value) && !isCalled(name)) || own.has(value)));
  const isStatedZero = (value, name) => value === 0 && thing.stated?.includes(name);
  const entries = (values, sort, keep) =>
    Object.entries(values ?? {})
      .filter(([name, value]) => keep(value, name))
      .map(([name, value]) => ({
        label: headingOf(name, sort) ?? (sort === "fact" ? name : labelOf(thing, name)),
        value,
        sort,
        name,
        changed: thing.changed?.includes(name),
      }));
  return [
    ...entries(thing.printed, "printed", (value, name) => kept(value, name) || (!brief && isStatedZero(value, name))),
    ...entries(thing.fields, "field", (value, name) => {
      const changed = thing.changed?.includes(name) && !own.has(value) && !isBlank(value);
      return kept(value, name) || changed || (value === 0 && (!thing.text || thing.changed.includes(name)));
    }),
    ...entries(factsOf(thing), "fact", (value) => !(brief && (thing.owner !== undefined || !store.scene.view.turn) && value === 0)),
  ];
}

function valueNode(value) {
  if (isDice(value)) return h("span.dice", null, value.map(die));
  if (value !== null && typeof value === "object" && !Array.isArray(value)) {
    return Object.entries(value).map(([key, item]) =>
      h("span.keyed", null, words(key), " ", h("b", null, spell(item))),
    );
  }
  if (Array.isArray(value) && value.length && value.every((item) => playerNamed(item) >= 0))
    return value.map(valueNode);
  const seat = typeof value === "string" ? playerNamed(value) : -1;
  return seat >= 0 ? seatMark(seat) : h("b", null, valueWithIcons(value));
}

export const isDice = (value) =>
  Array.isArray(value) && value.length > 0 && value.every((face) => store.catalogue.faces.includes(face));

/** With `ref`, the host can click it for its explanation. */
export function stat({ label, value, sort, name, changed }, ref) {
  const asks = ref !== undefined && isHost() && sort !== "printed";
  return h(
    asks ? "button.stat" : "span.stat",
    {
      class: [
        `is-${sort}`,
        changed && "changed",
        value === true && "flag",
        typeof value === "object" && (isDice(value) || !Array.isArray(value)) && "many",
      ],
      "data-explain": asks && JSON.stringify({ ref, sort, name }),
      title: asks && "Where does this come from?",
      tabindex: asks && -1,
    },
    h("span.label", null, sort !== "fact" && iconOfField(name), sentence(label)),
    value !== true && [" ", valueNode(value)],
  );
}

export const seatMark = (seat) => h("span.seat", { style: seatTint(seat) }, store.scene.names[seat]);

const isFlagged = (piece) => piece.changed?.some((name) => piece.fields[name] === true);
const copies = (refs) => refs?.length > 1 && h("span.copies", null, `×${refs.length}`);
const pictureOf = (piece) => store.catalogue.cards.get(piece.name)?.picture;

/** Whether the text gives that number beside a word of its name, as "5 dice" does for `enemy_dice`. */
function repeats(text, { name, value }) {
  const tokens = text.toLowerCase().split(/[^\p{L}\p{N}]+/u);
  const isNamed = (at) => tokens.slice(Math.max(0, at - 1), at + 3).some((word) => name.split("_").includes(word));
  return tokens.some((word, at) => word === String(value) && isNamed(at));
}

/** The width in pixels at which a card with this much on it is a good shape. */
function widthFor(element) {
  const longest = Math.max(
    ...element
      .querySelector(".title")
      .textContent.split(" ")
      .map((word) => word.length),
  );
  const extras = 12 * element.querySelectorAll(".chip").length + 40 * element.querySelectorAll("img, .index").length;
  const wide = Math.min(250, Math.max(112, 12.5 * Math.sqrt(element.textContent.length + extras)));
  const least = Math.min(200, Math.max(92, 7.5 * longest + 36 + 20 * element.querySelectorAll(".name .index").length));
  return { "--wide": Math.round(wide), "--least": least };
}

/** `inside` is what lies on it; `whole` shows every value, for reading it closely. */
export function card(piece, { refs, inside, whole, owner } = {}) {
  const { outer, focus } = handle(piece, whole ? [] : refs);
  if (whole) outer["data-card"] = null;
  const picture = pictureOf(piece);
  const corners = cornersOf(piece);
  const plate = (at) => corners.filter((corner) => corner.at === at).map(cornerPlate);
  const inCorner = ({ name, sort }) => sort !== "fact" && corners.some((corner) => corner.name === name);
  // A close-up keeps a row for what play can change, which the host may click to have it explained.
  const values = valuesOf(piece, !whole).filter((item) => !inCorner(item) || (whole && item.sort === "field"));
  const title = [piece.title ?? piece.name, piece.guess && " ?"];
  const isTag = (item) =>
    item.sort !== "fact" &&
    typeof item.value === "string" &&
    (!piece.text || item.sort === "field") &&
    !headingOf(item.name, item.sort);
  const tags = whole ? [] : values.filter((item) => isTag(item) && !item.changed && playerNamed(item.value) < 0);
  const printed = values.filter((item) => item.sort === "printed" && !tags.includes(item));
  const omitted = !whole && printed.length > MOST_PRINTED ? printed.filter((item) => repeats(piece.text, item)) : [];
  const shown = values.filter((item) => !tags.includes(item) && !omitted.includes(item));
  const kinds = [(piece.text || !tags.length) && kindName(piece.kind), ...tags.map((item) => item.value)];
  const element = h(
    "article.card",
    {
      ...outer,
      class: [
        ...outer.class,
        whole && "whole",
        isFlagged(piece) && "flagged",
        piece.text && printed.length > 2 && "busy",
      ],
    },
    h(whole ? "h3.name" : "button.name", whole ? null : focus, plate(0), plate(1), h("span.title", null, title)),
    copies(refs),
    picture && h("img", { src: `picture/${picture}`, alt: "", loading: whole && "lazy" }),
    h(".kind", null, h("span", null, valueWithIcons(kinds.filter(Boolean).join(" · "))), owner),
    piece.hints?.symbol && !whole && h(".symbol", null, valueWithIcons(piece.hints.symbol)),
    emblemOf(piece),
    textOf(piece),
    h(
      ".stats",
      null,
      shown.map((item) => stat(item, whole ? piece.ref : undefined)),
    ),
    inside,
    plate(2),
    plate(3),
  );
  for (const [name, value] of Object.entries(widthFor(element))) element.style.setProperty(name, value);
  return element;
}

/** A card that its symbol says all of. */
export function symbolCard(piece, refs, small, owner) {
  const symbol = String(piece.hints.symbol);
  const large = [...symbol].length > 1 && !/[\p{L}\p{N}:]$/u.test(symbol) ? [...symbol].at(-1) : null;
  return button(
    small ? ".face.small" : ".face",
    piece,
    refs,
    { "aria-label": piece.name },
    h(large && !small ? "span.corner" : "span.centre", null, valueWithIcons(symbol)),
    large && !small && h("span.centre", null, large),
    copies(refs),
    owner,
  );
}

export function chip(piece, refs, inside) {
  const state = valuesOf(piece, true).filter((item) => item.changed && typeof item.value !== "string");
  const { outer } = handle(piece, refs);
  const element = button(
    ".chip",
    piece,
    refs,
    { class: [...outer.class, isFlagged(piece) && "flagged"] },
    h("span.name", null, piece.name, piece.guess && " ?"),
    state
      .slice(0, 2)
      .map(({ label, value }) => h("span.state", null, value === true ? label : `${label} ${spell(value)}`)),
    copies(refs),
  );
  return inside?.length ? h("span.bundle", null, element, inside) : element;
}

const shortName = ({ name }) => {
  const own = store.scene.names[playerNamed(name)];
  return own === name ? name : [...own.split(" ").at(-1)].slice(0, 2).join("");
};

export function token(thing) {
  if (!thing.name) return button(".token.down", thing, undefined, { "aria-label": `face down ${thing.back}` }, "?");
  const parts = thing.name.split(/\s+/);
  const initials = [parts[0], ...parts.slice(1).slice(-1)]
    .map((part) => [...part][0])
    .join("")
    .toUpperCase();
  const text = thing.hints.symbol || (isPlayer(thing) ? shortName(thing) : initials);
  const shape = isPlayer(thing) ? ".pawn" : thing.hints.at ? ".roaming" : "";
  return button(`.token${shape}`, thing, undefined, { "aria-label": thing.title ?? thing.name }, text);
}

export function backTint(back = "") {
  const hash = [...back].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 9973, 0);
  return tint(back, BACKS[hash % BACKS.length]);
}

export function back(piece, small) {
  return button(small ? ".back.small" : ".back", piece, undefined, { "aria-label": `face down: ${piece.ref}` });
}

export function die(face) {
  const pips = /^[1-6]$/.test(face) && PIPS[face];
  const pip = (at) => svg("circle", { cx: 7 + 8 * (at % 3), cy: 7 + 8 * Math.floor(at / 3), r: 2.6 });
  return h(
    "span.die",
    { role: "img", "aria-label": face },
    pips ? svg("svg", { viewBox: "0 0 30 30" }, pips.map(pip)) : face,
  );
}
