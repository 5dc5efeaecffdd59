// The table as a whole: the other players, what is shared, and below it one's own mat and hand.

import { byId, h, show } from "./dom.js";
import { isAside } from "./fit.js";
import { map } from "./map.js";
import { die, handle, isDice, scoreOf, seatMark, stat, valuesOf } from "./pieces.js";
import { isOnMap, movesOf, store } from "./store.js";
import { isPile, lastTrick, lying, pile, zoneBox } from "./zones.js";

const MOST_FACTS = 3;

const isHand = (zone) => zone.sight === "seen by owner";
const isMapped = () => store.scene.view.paths.length > 0;

function playedBy(player, seat) {
  const { view, seats } = store.scene;
  if (!player.playing) return "out";
  if (player.automatic) return "run by the rules";
  if (seats[seat] !== "human") return seats[seat];
  return seat === view.seat && (store.scene.host?.live ?? true) ? "you" : "";
}

/** What a title has besides the player's own name. */
const roleOf = ({ title }, own) =>
  title.startsWith(`${own} (`) ? title.slice(own.length + 2, -1) : title.slice(0, Math.max(0, title.lastIndexOf(" (")));

function heading(player, seat) {
  const { outer, focus } = handle(player);
  const { view } = store.scene;
  const name = roleOf(player, store.scene.names[seat]);
  const score = h(
    "button.score",
    {
      title: player.score_guessed
        ? "This score rests on something that you cannot see"
        : player.score === null
          ? "The rules cannot work out this score just now"
          : "How is this score made up?",
      "data-explain": JSON.stringify({ ref: player.ref, sort: "score", name: "score" }),
      tabindex: -1,
    },
    h("span.label", null, view.winners.includes(seat) ? "★ wins with" : "score"),
    h("b", null, scoreOf(player)),
  );
  const who = h("button.who", { ...outer, ...focus, "data-key": null }, seatMark(seat), name && h("b", null, name));
  return h("header", null, who, h("span.by", null, playedBy(player, seat)), score);
}

function mat(player, seat, own) {
  const { view } = store.scene;
  let values = valuesOf(player, true).filter(({ value }) => !(isOnMap(player) && value === player.hints.at));
  if (!own && view.seat !== null && Object.keys(player.facts).length > MOST_FACTS) {
    values = values.filter(({ sort, value, changed }) => sort !== "fact" && (typeof value !== "object" || changed));
  }
  values.sort((a, b) => (typeof a.value === "object") - (typeof b.value === "object"));
  const zones = player.zones.filter((zone) => lying(zone).length && !(own && isHand(zone)));
  const [piles, open] = [true, false].map((piled) => zones.filter((zone) => isPile(zone, own) === piled));
  // Where room is short, a rival's cards fold into a pile, unless one of them can be played.
  const isIdle = (zone) => !movesOf(lying(zone).map((piece) => piece.ref)).length;
  const foldable = own || view.seat === null ? [] : open.filter((zone) => zone.sight === "seen by all" && isIdle(zone));
  const boxes = open.map((zone) => {
    const box = zoneBox(
      zone,
      own && lying(zone).some((piece) => piece.text || store.moves.has(piece.ref)) ? "cards" : "chips",
    );
    box.classList.toggle("foldable", foldable.includes(zone));
    return box;
  });
  const waited = !view.is_over && (view.actor ?? view.current) === seat;
  return h(
    "section.mat",
    {
      class: [own && "own", waited && "waited", !player.playing && "out"],
      style: handle(player).outer.style,
      "aria-label": player.title,
    },
    h(
      ".summary",
      null,
      heading(player, seat),
      h(
        ".stats",
        null,
        values.map((item) => stat(item, player.ref)),
        piles.map(pile),
        foldable.map((zone) => h("span.folded", null, pile(zone))),
      ),
    ),
    h(".zones", null, boxes, own && isMapped() && hand(player)),
  );
}

/** A sentence with its lists of faces drawn as dice, so that it says whose they are. */
function withDice(text) {
  const parts = text.split(/([\p{L}\p{N}]+(?:, [\p{L}\p{N}]+)*)/u);
  return parts.map((part) => (isDice(part.split(", ")) ? h("span.dice", null, part.split(", ").map(die)) : part));
}

function shared(view) {
  const { table } = view;
  const values = valuesOf(table, true).filter(({ value }) => !isDice(value));
  // A game may keep its dice in a field, as rerolls have left them.
  const kept = Object.values(table.fields).find(isDice);
  const zones = table.zones.filter((zone) => (zone.pieces.length ? lying(zone).length : zone.name !== "box"));
  const piles = zones.filter((zone) => isPile(zone) && zone.pieces.length);
  const { rolls } = store.scene;
  const roll = ({ seat, die: name, faces, outcome }) =>
    isDice(faces) && outcome.includes(faces.join(", "))
      ? h("span.hint.roll", { title: name }, withDice(outcome))
      : h(
          "span.stat.many.roll",
          { title: name },
          h("span.label", null, seat === null ? "Rolled" : ["Rolled in the turn of ", seatMark(seat)]),
          h("span.dice", null, (kept ?? faces).map(die)),
          h("span.hint", null, outcome),
        );
  const open = zones.filter((zone) => !isPile(zone));
  const stats = h(
    ".stats",
    null,
    values.map((item) => stat(item, "")),
    piles.map(pile),
    rolls.map(roll),
  );
  const spaces = map(view, stats);
  return h(
    "section.shared",
    { "aria-label": "The table", class: [!open.length && !spaces && "bare"] },
    !spaces?.contains(stats) && stats,
    spaces,
    open.length > 0 &&
      h(
        ".zones",
        null,
        open.map((zone) => [zoneBox(zone, "cards", true), lastTrick(zone)]),
      ),
  );
}

/** Beside a map, which wants the height, it runs on in the rows of its owner's mat. */
function hand(player) {
  const zones = (player?.zones ?? []).filter((zone) => isHand(zone) && lying(zone).length);
  const boxes = zones.map((zone) => zoneBox(zone, "cards"));
  return zones.length > 0 && h("section.hand", { "aria-label": "Your hand" }, h(".zones", null, boxes));
}

export function drawBoard() {
  const { view } = store.scene;
  const board = byId("board");
  const mats = view.players.map((player, seat) => mat(player, seat, seat === view.seat));
  const rest = view.seat === null ? mats : [...mats.slice(view.seat + 1), ...mats.slice(0, view.seat)];
  const others = rest.length > 0 && h(".others", null, rest);
  const aside = isAside() && view.seat !== null;
  const panned = board.querySelector(".atlas")?.scrollLeft;
  board.classList.toggle("mapped", isMapped());
  show(byId("rivals"), aside && others);
  show(board, !aside && others, shared(view), mats[view.seat], !isMapped() && hand(view.players[view.seat]));
  const atlas = board.querySelector(".atlas");
  const pawn = atlas?.querySelector(`.pawn[data-key="${view.players[view.seat]?.name}"]`)?.closest(".spot");
  atlas?.scrollTo(panned || (pawn ? pawn.offsetLeft - atlas.clientWidth / 2 : 0), 0);
}

/** On a table that scrolls, brings what can be played into sight: the last of it, and then the first. */
export function showLegal() {
  const legal = [...byId("board").querySelectorAll(".legal")];
  for (const element of [legal.at(-1), legal[0]]) element?.scrollIntoView({ block: "nearest", inline: "center" });
}
