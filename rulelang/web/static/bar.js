// The head of the page, and the tabs of the side panel.

import { bench, undo } from "./actions.js";
import { openBook } from "./book.js";
import { look } from "./connection.js";
import { byId, h, select, show } from "./dom.js";
import { progress, showGoal, standings } from "./guide.js";
import { showHelp } from "./keyboard.js";
import { scoreOf, seatMark } from "./pieces.js";
import { store } from "./store.js";
import { reopenWorkbench } from "./workbench.js";

const PACES = [
  [2, "slow"],
  [0.7, "steady"],
  [0.2, "quick"],
  [0, "instant"],
  ["", "paused"],
];
const drawn = new Map();

/** Draws only when `state` has changed, so that an open menu is not closed by a bot's move. */
function drawOnChange(element, state, content) {
  if (drawn.get(element) === JSON.stringify(state)) return;
  drawn.set(element, JSON.stringify(state));
  const focused = element.contains(document.activeElement) && document.activeElement.name;
  show(element, content());
  if (focused) element.querySelector(`[name="${focused}"]`)?.focus();
}

function openSide(tab) {
  byId("log").hidden = tab !== "log";
  byId("bench").hidden = tab !== "bench";
  document.body.classList.add("side-open");
  reopenWorkbench();
  drawBar();
}

function hostTools({ host, view, seats }) {
  const people = seats.filter((name) => name === "human").length;
  const looks = [
    ...seats.map((_, seat) => [seat, view.players[seat].title]),
    ...(people > 1 || store.look.seat === "asked" ? [["asked", "whoever is asked"]] : []),
    ["all", "everything"],
  ];
  const current = store.look.seat === "asked" ? "asked" : (view.seat ?? "all");
  const pace = ({ target }) => bench("pace", { seconds: target.value === "" ? null : Number(target.value) });
  const toggle = () => look({ timeline: !host.timeline, at: null });
  return [
    h(
      "label",
      null,
      h("span", null, "Look as"),
      select(
        { name: "look", "aria-label": "Look as", onchange: ({ target }) => look({ seat: target.value }) },
        looks,
        current,
      ),
    ),
    host.live &&
      people < seats.length &&
      h(
        "label",
        null,
        h("span", null, "Bots"),
        select({ name: "pace", "aria-label": "Bots", onchange: pace }, PACES, host.pace ?? ""),
      ),
    host.live && h("button", { name: "undo", onclick: undo, disabled: !host.can_undo }, "Undo"),
    host.live &&
      h("button", { name: "timeline", onclick: toggle, "aria-pressed": String(Boolean(host.timeline)) }, "Timeline"),
  ];
}

const title = h(".title");
const tools = h(".tools");

export function drawBar() {
  const { scene, online } = store;
  const { view, host, seats } = scene;
  const { goal } = scene.guide;
  if (!byId("bar").firstChild) show(byId("bar"), title, tools);
  const watching = host && !host.live && host.watching;
  const scores = view.players.map(scoreOf);
  drawOnChange(title, [view.game, watching, goal, online, scores, scene.names], () => [
    h("h1", null, view.game),
    watching && h("span.hint", null, watching),
    h(
      "button.goal",
      { name: "goal", onclick: showGoal },
      h("span.progress", null, progress(goal), !goal.races.length && standings(scores)),
      h("span.opener", null, "Goal"),
      h("span.summary", null, goal.summary),
    ),
    !online && h("span.offline", { role: "alert" }, "Reconnecting…"),
  ]);
  const titles = view.players.map((player) => player.title);
  drawOnChange(
    tools,
    [titles, seats, view.seat, store.look.seat, host && [host.live, host.pace, host.can_undo, !host.timeline]],
    () => [
      host ? hostTools(scene) : h("span.hint.you", null, "You are ", seatMark(view.seat)),
      h("button.narrow", { name: "side", onclick: () => openSide("log") }, "Log"),
      host && h("button.narrow", { name: "tools", onclick: () => openSide("bench") }, "Workbench"),
      h("button", { name: "rules", onclick: () => openBook() }, "Rules"),
      h("button", { name: "help", onclick: showHelp, "aria-label": "Help" }, "?"),
    ],
  );
  const onLog = !byId("log").hidden;
  drawOnChange(byId("tabs"), [onLog, !host, store.look.detail], () => [
    h("button.tab", { name: "log", onclick: () => openSide("log"), "aria-pressed": String(onLog) }, "Log"),
    host &&
      h("button.tab", { name: "bench", onclick: () => openSide("bench"), "aria-pressed": String(!onLog) }, "Workbench"),
    h(
      "label.check",
      { class: [!onLog && "invisible"] },
      h("input", {
        type: "checkbox",
        name: "detail",
        checked: store.look.detail,
        onchange: ({ target }) => look({ detail: target.checked }),
      }),
      "every detail",
    ),
    h(
      "button.quiet.narrow",
      { "aria-label": "Close", onclick: () => document.body.classList.remove("side-open") },
      "✕",
    ),
  ]);
}
