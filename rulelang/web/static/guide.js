// What the table explains as it goes: the goal, the steps of the turn, and the result.

import { bookLink } from "./book.js";
import { byId, h, show, spell } from "./dom.js";
import { ruleMark, showScores, showWhyNot } from "./explain.js";
import { openDialog } from "./overlays.js";
import { seatMark } from "./pieces.js";
import { store } from "./store.js";

const bySeat = (amounts) => amounts.map((amount, seat) => h("span", null, seatMark(seat), " ", h("b", null, amount ?? "?")));

const raceLine = ({ label, target, amounts }) =>
  h("span.race", null, `Ends at ${spell(target)} ${label}`, bySeat(amounts));

/** How near the end is. */
export const progress = ({ progress: lines, races, warning }) => [
  lines.length > 0 && h("b", null, lines.join(" · ")),
  races.map(raceLine),
  warning && h("span.warning", null, warning),
];

/** The scores, for a screen on which the players' mats may be scrolled away. */
export const standings = (scores) => h("span.race.standings", null, bySeat(scores));

export function showGoal() {
  const { goal, steps } = store.scene.guide;
  const { seat } = store.scene.view;
  const section = (title, sentences) =>
    sentences.length > 0 && h("section", null, h("h3", null, title), h("p", null, sentences.join(" ")));
  const step = ({ name, rule, text, is_current: isCurrent }) =>
    h("li", { "aria-current": isCurrent && "step" }, h("b", null, name), " ", text, " ", ruleMark(rule));
  openDialog(
    "The goal",
    h("p", null, goal.summary),
    h(".progress", null, progress(goal)),
    section("The end", goal.ending),
    section("Scoring", [...goal.scoring, ...goal.winning]),
    h("p", null, h("button", { onclick: () => showScores(seat) }, seat === null ? "The scores" : "Your score"), " ", bookLink({}, "The rule book")),
    steps.length > 1 && h("section", null, h("h3", null, "The steps"), h("ol.steps", null, steps.map(step))),
  );
}

export function drawSteps() {
  const { steps } = store.scene.guide;
  const element = byId("steps");
  const { ticket, view } = store.scene;
  const isEcho = ({ is_current: isCurrent, text }) => isCurrent && text === view.decision.question;
  element.classList.toggle("echo", Boolean(ticket) && steps.some(isEcho));
  if (element.dataset.shown === JSON.stringify(steps)) return;
  element.dataset.shown = JSON.stringify(steps);
  const current = steps.find((step) => step.is_current);
  const name = (step) =>
    h(
      "li",
      {
        class: [step.was_skipped && "skipped"],
        "aria-current": step.is_current && "step",
        title: step.was_skipped ? "You had no legal move here. Click to see why." : step.text,
        onclick: () => (step.was_skipped ? showWhyNot(step.name) : showGoal()),
      },
      h("span", null, step.name),
      step.was_skipped && " (why?)",
    );
  element.hidden = !current || (steps.length < 2 && !current.text);
  show(
    element,
    current && [
      h("ol", null, steps.map(name)),
      h("p", null, current.text, " ", ruleMark(current.rule)),
    ],
  );
}

/** Who has won and why, with the scores from the highest down. */
export function outcome() {
  const { view, guide } = store.scene;
  const ranked = view.players.map((player, seat) => [player.score, seat]).sort((a, b) => b[0] - a[0]);
  const score = ([amount, seat]) =>
    h(
      "button.stat",
      { onclick: () => showScores(seat) },
      seatMark(seat),
      " ",
      h("b", null, spell(amount)),
      guide.sums[seat] && h("span.hint", null, ` = ${guide.sums[seat]}`),
    );
  return [
    h("h2", null, guide.result.verdict),
    guide.result.reason && h("p.reason", null, guide.result.reason),
    ranked.map(score),
    h("button", { onclick: () => showScores(null) }, "How it was scored"),
  ];
}
