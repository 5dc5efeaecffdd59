// What a move is and what it is sure to do, asked of the server before it is played.

import { get } from "./connection.js";
import { h, sentence } from "./dom.js";
import { textOf } from "./lettering.js";
import { card } from "./pieces.js";
import { store } from "./store.js";

const MOST_WHOLE = 2;
let known = { ticket: null, previews: new Map() };

/** Null if the table has moved on, or cannot be reached. */
export function previewOf({ text }) {
  const { ticket } = store.scene;
  if (known.ticket !== ticket) known = { ticket, previews: new Map() };
  const { previews } = known;
  const failed = () => (previews.delete(text), null);
  const taken = (preview) => (preview.effects ? preview : failed());
  if (!previews.has(text)) previews.set(text, get("preview", { ticket, move: text }).then(taken, failed));
  return previews.get(text);
}

export const cardsOf = (preview) => preview.cards.flatMap((name) => store.catalogue.cards.get(name) ?? []);

/** Its elements, without the cards that are `shown` already, nor its description if that `isDescribed`. */
export function told(preview, shown, isDescribed) {
  if (!preview) return [];
  const { about, lead, effects, next, warning } = preview;
  const cards = cardsOf(preview).filter(({ name }) => !shown.includes(name));
  const item = (line) => h("li", null, sentence(line));
  const words = [
    about && !isDescribed && h("p.hint", null, about),
    lead && h("p.hint", null, lead),
    effects.length > 0 && h("ul", null, effects.map(item)),
    next && h("p.hint", null, next),
    warning && h("p.warning", null, warning),
  ].filter(Boolean);
  const brief = (printed) => h("", null, h("b", null, printed.name), textOf(printed));
  return [
    words.length > 0 && h(".preview", null, words),
    ...(cards.length > MOST_WHOLE
      ? [h(".preview.family", null, cards.map(brief))]
      : cards.map((printed) => card(printed, { whole: true }))),
  ].filter(Boolean);
}
