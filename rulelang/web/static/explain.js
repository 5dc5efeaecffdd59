// Answers to "why": why a move is not offered, what a move did, and how a number was made up.

import { attempt, bench } from "./actions.js";
import { bookLink } from "./book.js";
import { get } from "./connection.js";
import { h, sentence, show, spell, words } from "./dom.js";
import { openDialog } from "./overlays.js";
import { store } from "./store.js";

const MOST_NAMED = 6;

const cited = (rule, place) =>
  (rule || place) && h("span.place", null, rule && bookLink({ rule }), rule && place && " · ", place);

export const ruleMark = (rule) => cited(rule, "");

export async function refusals(text = "") {
  return (await attempt(() => get("why", { text, at: store.look.at }))) ?? { refusals: [] };
}

/** One item for each reason, with the moves that it stops. */
export function reasonList(found) {
  const byReason = new Map();
  for (const refusal of found) {
    const reason = [refusal.reason, refusal.figures].filter(Boolean).join(": ");
    byReason.set(reason, [...(byReason.get(reason) ?? []), refusal]);
  }
  const item = ([reason, some]) => {
    const moves = [...new Set(some.map((refusal) => refusal.move))];
    const more = moves.length > MOST_NAMED ? `, and ${moves.length - MOST_NAMED} more` : "";
    const named = moves.slice(0, MOST_NAMED).join("; ") + more;
    return h(
      "li",
      null,
      h("b", null, sentence(named)),
      some[0].step && h("span.hint", null, ` ${some[0].step} was skipped, with no legal move.`),
      h("", null, sentence(reason), " ", cited(some[0].rule, some[0].place)),
      some[0].about && h("p.hint", null, some[0].about),
    );
  };
  return h("ul.reasons", null, [...byReason].map(item));
}

/** With the name of a step, what was refused in it. */
export async function showWhyNot(step = "") {
  const all = (await refusals()).refusals;
  const list = h("");
  const draw = (found, legal) =>
    show(
      list,
      legal && h("p", null, `“${legal}” can be played now.`),
      found.length ? reasonList(found) : !legal && h("p.hint", null, "Nothing is refused. Type a move to ask about it."),
    );
  const search = async ({ target }) => {
    const typed = target.value.trim().toLowerCase();
    const matching = all.filter((refusal) => `${refusal.step} ${refusal.move}`.toLowerCase().includes(typed));
    const answer = matching.length ? { refusals: matching } : await refusals(typed);
    if (target.value.trim().toLowerCase() === typed) draw(answer.refusals, answer.legal);
  };
  draw(all.filter((refusal) => !step || refusal.step === step));
  const input = h("input", {
    type: "search",
    placeholder: "Type a move or a card",
    "aria-label": "Move",
    oninput: search,
  });
  openDialog("Why not?", input, list);
  if (!step) input.focus();
}

function noteItem(note, depth) {
  const line = [
    h("span", { class: [note.sort] }, note.text),
    " ",
    cited(note.rule, note.file && `${note.file.split("/").at(-1)}:${note.line}`),
  ];
  const description = note.description && h("p.hint", null, note.description);
  if (!note.within.length) return h("li", null, line, description);
  const open = note.sort !== "value" || depth < 1;
  return h("li", null, h("details", { open }, h("summary", null, line), description, noteList(note.within, depth + 1)));
}

const noteList = (notes, depth = 0) =>
  h(
    "ul.notes",
    null,
    notes.map((note) => noteItem(note, depth)),
  );

export async function explainMove(move) {
  const answer = await bench("explain-move", { move });
  if (answer) openDialog(move ? `Move ${move}` : "The setup", noteList(answer.notes));
}

const amountOf = ({ amount }) => h("span.amount", null, spell(amount).replace("-", "−"));

function termItem(line, depth) {
  const row = [h("span", null, line.label, " ", cited(line.rule, line.place.split("/").at(-1))), amountOf(line)];
  const description = line.text && h("p.hint", null, line.text);
  const basis = line.basis.map((each) => termItem({ ...each, label: `where ${each.label.toLowerCase()} is` }, Infinity));
  const inside = [...line.parts.map((part) => termItem(part, depth + 1)), ...basis];
  if (!inside.length) return h("li", null, h(".term", null, row), description);
  const summary = h("summary.term", null, row);
  return h("li", null, h("details", { open: depth < 2 }, summary, description, h("ul", null, inside)));
}

/** The parts, and under them the total. */
const sum = (whole) => [
  whole.text && h("p.hint", null, whole.text, " ", cited(whole.rule, whole.place.split("/").at(-1))),
  h(
    "ul.sum",
    null,
    whole.parts.map((part) => termItem(part, 0)),
    h("li.term.total", null, "Total", amountOf(whole)),
  ),
];

/** One seat's, or with null everyone's, from the highest down. */
export async function showScores(player) {
  const { view } = store.scene;
  const answer = await attempt(() => get("scores", { player, seat: view.seat, at: store.look.at }));
  if (!answer) return;
  const lines = answer.scores.filter(Boolean).sort((a, b) => b.amount - a.amount);
  if (player !== null && lines.length) openDialog(`Score of ${lines[0].label}`, sum(lines[0]));
  else
    openDialog(
      "Scores",
      lines.map((line) => h("section", null, h("h3", null, line.label), sum(line))),
      !lines.length && h("p.hint", null, "The rules cannot work out a score just now."),
    );
}

export async function explainNumber(question) {
  const thing = store.things.get(question.ref);
  if (question.sort === "score") return showScores(store.scene.view.players.indexOf(thing));
  const answer = await bench("explain-number", { ...question, at: store.look.at });
  if (!answer) return undefined;
  const change = ({ move, after, text }) =>
    h(
      "li",
      null,
      text,
      " ",
      h("button.link", { onclick: () => explainMove(move) }, move ? `move ${move}, ${after}` : after),
    );
  return openDialog(
    sentence(words(question.name)) + (question.ref ? ` of ${thing?.title ?? thing?.name}` : ""),
    answer.description && h("p", null, answer.description),
    answer.changes && h("ul.notes", null, h("li", null, `It starts as ${answer.start}.`), answer.changes.map(change)),
    answer.changes?.length === 0 && h("p.hint", null, "No move has changed it."),
    answer.line && sum(answer.line),
    answer.formula && h("p", null, h("code", null, answer.formula), " ", cited("", answer.place.split("/").at(-1))),
  );
}
