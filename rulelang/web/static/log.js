// What has happened, newest last. The name of a card can be pointed at.

import { look } from "./connection.js";
import { byId, h, sentence, show } from "./dom.js";
import { explainMove } from "./explain.js";
import { seatMark } from "./pieces.js";
import { isHost, seatTint, store } from "./store.js";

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

function entry(line, turn) {
  const { kind, seat, text } = line;
  if (kind === "turn") return h("h3.turn", { style: seatTint(seat) }, text);
  if (kind === "phase") return h("h3.phase", null, sentence(text));
  if (kind !== "decision") return h("p", { class: [kind] }, linked(text));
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
