// What is being asked, and every legal move. pointing.js plays the one that is clicked.

import { bench, play, takeBack } from "./actions.js";
import { look } from "./connection.js";
import { byId, h, sentence, show } from "./dom.js";
import { showWhyNot } from "./explain.js";
import { fit } from "./fit.js";
import { outcome } from "./guide.js";
import { news } from "./log.js";
import { card, seatMark } from "./pieces.js";
import { store } from "./store.js";

const LONG_LIST = 8;
const MOST_LISTED = 3;
const MOST_CARDS = 16;
/** The groups of moves that have been unfolded, for the decision with this ticket. */
let unfolded = { ticket: null, verbs: new Set() };

export const passes = (move) => move.role === "skip" || move.role === "done";

const verbOf = ({ label, verb }) => (verb && label.startsWith(`${verb} `) ? verb : "");

function moveButton(move, label = sentence(move.label)) {
  const properties = {
    class: [move.role === "skip" && "pass", move.role === "done" && "strong"],
    "data-move": move.text,
    "data-lights": JSON.stringify(move.refs),
    "data-card": store.catalogue.cards.has(label) && label,
    "aria-label": move.text,
  };
  const { notes } = store.scene;
  return h("button.move", properties, label, Object.hasOwn(notes, move.text) && h("small", null, notes[move.text]));
}

/** A card that is offered but lies nowhere in sight is shown here. */
function offeredCard(move, printed) {
  const element = card(printed);
  element.classList.add("legal");
  element.dataset.move = move.text;
  Object.assign(element.querySelector("button"), { tabIndex: 0, ariaLabel: move.text });
  return element;
}

/** Puts the focus on a move, unfolding its group if need be. */
export function goToMove(move) {
  const find = () => [...document.querySelectorAll("[data-move]")].find(({ dataset }) => dataset.move === move.text);
  if (!find()) {
    unfolded.verbs.add(verbOf(move));
    drawDock();
    fit(false);
  }
  (find().querySelector("button") ?? find()).focus();
}

/** Many moves that can all be clicked on the table are folded away. */
function group(verb, moves, visible) {
  const rest = (move) => move.label.slice(verb.length).trim();
  const inSight = (move) => move.refs.some((ref) => visible.has(ref));
  const { descriptions } = store.scene;
  const described = (move) =>
    Object.hasOwn(descriptions, move.text) && { name: rest(move), kind: "", text: descriptions[move.text] };
  const printed = moves.map((move) => described(move) || (!inSight(move) && store.catalogue.cards.get(rest(move))));
  if (printed.every((found) => found?.text) && moves.length <= MOST_CARDS) {
    const cards = moves.map((move, at) => offeredCard(move, printed[at]));
    const question = moves[0].action ? verb : store.scene.view.decision.question;
    return h(".offered", null, h("span.verb", null, sentence(question)), h(".row", null, cards));
  }
  if (moves.length === 1) return moveButton(moves[0]);
  const isPlain = (move) => move.refs.some((ref) => store.things.get(ref)?.hints?.symbol);
  const long = store.scene.view.decision.moves.length > LONG_LIST || moves.every(isPlain);
  if (long && moves.length > MOST_LISTED && moves.every(inSight) && !unfolded.verbs.has(verb)) {
    const lights = JSON.stringify(moves.flatMap((move) => move.refs));
    return h(
      "button.unfold",
      { onclick: () => goToMove(moves[0]), "data-lights": lights, title: "Click one on the table, or list them" },
      h("span.verb", null, `${sentence(verb)}…`),
      ` ${moves.length} choices`,
    );
  }
  return h(
    ".group",
    null,
    h("span.verb", null, sentence(verb)),
    moves.map((move) => moveButton(move, rest(move))),
  );
}

function choices(moves, visible) {
  const groups = new Map();
  const areCards = moves.every((move) => move.role === "option" && store.catalogue.cards.get(move.label)?.text);
  for (const move of moves.filter((other) => !passes(other))) {
    const key = areCards ? "" : verbOf(move) || move;
    groups.set(key, [...(groups.get(key) ?? []), move]);
  }
  return [
    [...groups].map(([verb, some]) => (typeof verb === "string" ? group(verb, some, visible) : moveButton(verb))),
    moves.filter(passes).map((move) => moveButton(move)),
    store.scene.lacking && h("button", { disabled: true, title: sentence(store.scene.lacking) }, "Done"),
    store.scene.can_cancel && h("button.quiet", { onclick: (event) => play(null, event) }, "Cancel"),
  ];
}

const takeBackButton = () =>
  store.scene.take_back &&
  h("button.link", { name: "back", onclick: takeBack, title: "Take back your last move" }, "Take back");

/** The log's line for the move that is being made. */
const halfMade = () => store.scene.can_cancel && store.scene.log.findLast((line) => line.kind === "decision");

/** Marks what that move is aimed at. */
function markTargets(drawn) {
  const begun = halfMade();
  for (const name of begun?.role === "action" ? begun.about : []) {
    const named = drawn.filter(({ dataset }) => dataset.key === name);
    if (named.length === 1) named[0].classList.add("aimed");
  }
}

function asked(visible) {
  const { view, tally, lacking } = store.scene;
  const { decision, actor } = view;
  const begun = halfMade();
  return [
    h(
      ".prompt",
      null,
      seatMark(actor),
      h("h2", null, decision.asker),
      h("button.link", { onclick: () => showWhyNot() }, "Why not…?"),
      takeBackButton(),
      h("p.asking", null, decision.question),
      begun && h("span.hint", null, `So far: ${begun.words}`),
      tally && (lacking || !decision.moves.some(passes) || decision.picked.length > 0) && h("b.tally", null, sentence(tally)),
      lacking && decision.picked.length > 0 && h("span.hint.lacking", null, `Not finished: ${lacking}`),
    ),
    h(".moves", null, choices(decision.moves, visible)),
  ];
}

function result() {
  const { host } = store.scene;
  const again = async () => (await bench("again")) && look({ at: null, timeline: false });
  return h(
    ".prompt.result",
    null,
    outcome(),
    host?.live && !host.timeline && h("button", { onclick: () => look({ timeline: true }) }, "Look back"),
    host?.live && h("button.strong", { onclick: again }, "Play again"),
  );
}

function waiting() {
  const { view, seats, host } = store.scene;
  if (view.is_over) return result();
  if (host && (!host.live || host.at < host.length)) return null;
  if (view.actor === view.seat && seats[view.seat] === "human")
    return h(".prompt", null, h("h2.idle", null, "Waiting for the others…"), takeBackButton());
  const person = seats[view.actor] === "human";
  const paused = host?.pace === null || host?.problem?.sort === "play";
  const { title } = view.players[view.actor];
  return h(
    ".prompt",
    null,
    seatMark(view.actor),
    h("h2.idle", null, person ? `Waiting for ${title}…` : paused ? "The bots are paused" : `${title} is playing…`),
    host &&
      (person || paused) &&
      h("button", { onclick: () => look({ seat: String(view.actor) }) }, `Look as ${store.scene.names[view.actor]}`),
    takeBackButton(),
  );
}

export function drawDock() {
  const { view, ticket } = store.scene;
  if (unfolded.ticket !== ticket) unfolded = { ticket, verbs: new Set() };
  const drawn = [...document.querySelectorAll(":is(#board, #rivals) [data-refs]")];
  markTargets(drawn);
  const visible = new Set(drawn.flatMap((element) => JSON.parse(element.dataset.refs)));
  const source = ticket && store.catalogue.cards.get(view.decision.card);
  const question = ticket ? asked(visible) : waiting();
  const [dock, offer] = [byId("dock"), byId("offer")];
  const latest = h(
    ".latest",
    null,
    news().map((line) => h("", null, line)),
  );
  show(dock, question && [source && card(source), h(".question", null, latest, question)]);
  dock.classList.toggle("yours", Boolean(ticket));
  // Cards need more width than the moves have, so they are laid along the foot of the table.
  show(offer, [...dock.querySelectorAll(".offered")]);
  offer.hidden = !offer.firstChild;
}
