// What has happened, newest last. The name of a card can be pointed at.

import { look } from "./connection.js";
import { byId, h, sentence, show } from "./dom.js";
import { explainMove } from "./explain.js";
import { seatMark } from "./pieces.js";
import { isHost, seatTint, store } from "./store.js";

const MOST_RIVALS = 3;
let finder = { version: null, pattern: null };
/** Whether the log keeps to its newest line. Only a reader's scrolling back stops that. */
let following = true;
/** The last lines that were drawn, by which the new ones are told from the old. */
let newest = "";
const tail = (log, end) => JSON.stringify(log.slice(Math.max(0, end - 4), end));

function linked(text) {
  const { version, cards } = store.catalogue;
  if (finder.version !== version) {
    const names = [...cards.keys()].filter((name) => name.length > 2).sort((a, b) => b.length - a.length);
    const escaped = names.map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
    finder = {
      version,
      pattern: names.length && new RegExp(`(?<![\\p{L}\\p{N}])(${escaped.join("|")})(?![\\p{L}\\p{N}])`, "u"),
    };
  }
  const parts = finder.pattern ? text.split(finder.pattern) : [text];
  return parts.map((part, at) => (at % 2 ? h("span.mention", { "data-card": part }, part) : part));
}

/** Whether a line of another's turn names the reader. */
function concerns(text, turn) {
  const { view, names } = store.scene;
  const spaced = (words) => ` ${words.replace(/[^\p{L}\p{N}]+/gu, " ")} `;
  return view.seat !== null && turn !== null && turn !== view.seat && spaced(text).includes(spaced(names[view.seat]));
}

/** For a screen with no room for the log: what the others have done since the reader's last move, or else the latest. */
export function news() {
  const { log, view, names } = store.scene;
  const since = log.slice(log.findLastIndex((line) => line.kind === "decision" && line.seat === view.seat) + 1);
  const deeds = Map.groupBy(
    since.filter((line) => line.role === "action" && store.catalogue.steps && view.seat !== null),
    (line) => line.seat,
  );
  const brief = ([seat, lines]) => `${names[seat]}: ${lines.map((line) => line.words.split(":")[0]).join(" · ")}`;
  const latest = log.filter((line) => !["turn", "phase", "move"].includes(line.kind)).slice(-2);
  return deeds.size ? [...deeds].slice(-MOST_RIVALS).map(brief) : latest.map((line) => line.text);
}

function entry(line, turn) {
  const { kind, seat, text } = line;
  if (kind === "turn") return h("h3.turn", { style: seatTint(seat) }, text);
  if (kind === "phase") return h("h3.phase", null, sentence(text));
  if (kind !== "decision") return h("p", { class: [kind, concerns(text, turn) && "concern"] }, linked(text));
  const why =
    isHost() &&
    h("button.why", { onclick: () => explainMove(line.decision), title: `Explain move ${line.decision}` }, "explain");
  return h("p.decision", null, why, seat !== turn && [seatMark(seat), " "], linked(sentence(line.words)));
}

export function followLog() {
  const element = byId("log");
  const size = () => [element.clientWidth, element.clientHeight].join();
  let known = size();
  element.addEventListener("scroll", () => {
    if (size() === known) following = element.scrollHeight - element.scrollTop - element.clientHeight < 40;
  });
  new ResizeObserver(() => {
    known = size();
    following ||= !element.clientHeight;
    if (following) element.scrollTop = element.scrollHeight;
  }).observe(element);
}

/** Whoever makes a move wants to see what comes of it. */
export function catchUp() {
  following = true;
}

export function drawLog() {
  const { log, earlier } = store.scene;
  const element = byId("log");
  const fromEnd = element.scrollHeight - element.scrollTop - element.clientHeight;
  const [top, first] = [element.scrollTop, element.querySelector("h3")?.textContent];
  let turn = null;
  let waits = 0;
  const fresh = newest && log.findLastIndex((_, at) => tail(log, at + 1) === newest) + 1;
  newest = tail(log, log.length);
  const lines = log.map((line, at) => {
    // Turns without steps are short, and need no headings.
    const brief = !store.catalogue.steps && line.kind === "turn";
    turn = brief || line.kind === "phase" ? null : line.kind === "turn" ? line.seat : turn;
    const drawn = !brief && entry(line, turn);
    // A seat that the rules run plays its whole turn at once, so that is told a line at a time.
    if (drawn && fresh && at >= fresh && store.scene.view.players[turn]?.automatic) {
      drawn.classList.add("paced");
      drawn.style.setProperty("--waits", waits++);
    }
    return drawn;
  });
  const more = () => look({ turns: store.look.turns * 4 });
  show(element, earlier && h("button.link", { onclick: more }, "Show earlier turns"), lines);
  const grewAbove = store.look.turns > 24 && first !== element.querySelector("h3")?.textContent;
  element.scrollTop = following
    ? element.scrollHeight
    : grewAbove
      ? element.scrollHeight - element.clientHeight - fromEnd
      : top;
}
