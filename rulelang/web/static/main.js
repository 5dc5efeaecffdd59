// Draws each scene that the server sends. The page holds no rules: it shows a view and sends back a move's text.

import { bench } from "./actions.js";
import { drawBar } from "./bar.js";
import { drawBoard, showLegal } from "./board.js";
import { follow } from "./connection.js";
import { drawDock } from "./dock.js";
import { byId, h, show } from "./dom.js";
import { arrange, fit, whenResized } from "./fit.js";
import { drawGallery } from "./gallery.js";
import { drawSteps } from "./guide.js";
import { listenToKeys } from "./keyboard.js";
import { catchUp, drawLog, followLog } from "./log.js";
import { smoothly } from "./motion.js";
import { closePopover, isPinned, toast } from "./overlays.js";
import { listenToPointer } from "./pointing.js";
import { store } from "./store.js";
import { drawTimeline } from "./timeline.js";
import { drawWorkbench } from "./workbench.js";

let last = null;

function drawProblem() {
  const problem = store.scene.host?.problem;
  const element = byId("problem");
  if (element.dataset.text === (problem?.text ?? "")) return;
  element.dataset.text = problem?.text ?? "";
  element.hidden = !problem;
  const headings = {
    rules: "The saved rules have an error. The last good ones stay in play.",
    play: "The game cannot go on this way. Mend the rules and save, or undo.",
    score: "A score cannot be worked out just now.",
    replay: "The replay can only be shown this far.",
  };
  show(element, problem && [h("b", null, headings[problem.sort]), h("pre", null, problem.text)]);
}

function drawSetback() {
  const text = store.scene.host?.setback ?? "";
  const element = byId("setback");
  if (element.dataset.text === text) return;
  element.dataset.text = text;
  element.hidden = !text;
  const dismiss = h("button", { name: "dismiss", onclick: () => bench("dismiss") }, "Dismiss");
  show(element, text && [h("span", null, h("b", null, "The game has gone back. "), text), dismiss]);
}

function announce({ view, ticket, notice, log }) {
  document.title = `${ticket ? "● Your move · " : ""}${view.game}`;
  if (last && notice && notice.serial !== last.notice?.serial) toast(notice.text);
  const spoken = [log.at(-1)?.text, ticket && `Your move: ${view.decision.asker}. ${view.decision.question}`].filter(Boolean).join(". ");
  if (byId("spoken").textContent !== spoken) byId("spoken").textContent = spoken;
}

function draw() {
  const { scene } = store;
  document.body.classList.toggle("closed", !scene?.view);
  if (!scene?.view)
    return show(byId("board"), h("pre.absent", null, scene?.closed ?? "The table cannot be reached. Trying again…"));
  if (!isPinned() || scene.ticket !== last?.ticket) closePopover();
  drawBar();
  drawTimeline();
  drawProblem();
  drawSetback();
  const frame = (shown) =>
    shown &&
    [shown.view.round, shown.view.seat, !shown.host?.timeline, !shown.host?.problem, shown.host?.setback].join();
  smoothly(() => {
    arrange();
    drawSteps();
    drawBoard();
    drawDock();
    fit(frame(scene) !== frame(last) || scene === last || !scene.view.round);
  });
  if (scene.ticket !== last?.ticket) showLegal();
  if (last?.ticket && scene.ticket !== last.ticket) catchUp();
  drawLog();
  drawWorkbench();
  drawGallery();
  announce(scene);
  last = scene;
  return undefined;
}

listenToPointer();
listenToKeys();
followLog();
whenResized(draw);
follow(draw);
