// What floats above the table: one popover at a time, dialogs and toasts.

import { byId, h } from "./dom.js";

let popover = null;
let opener = null;

export const isPinned = () => Boolean(popover?.classList.contains("pinned"));

export function closePopover() {
  if (popover?.contains(document.activeElement)) opener?.focus();
  document.querySelector(".chosen")?.classList.remove("chosen");
  popover?.remove();
  popover = null;
}

const across = (a, b, start, end) => Math.max(0, Math.min(a[end], b[end]) - Math.max(a[start], b[start]));
const overlap = (a, b) => across(a, b, "left", "right") * across(a, b, "top", "bottom");

/**
 * On the side of its anchor where it hides least of what can be played. Or else above the anchor's whole `group`, where
 * a tap meant for a neighbour cannot land on it.
 */
function place(element, box, group) {
  if (element.scrollHeight > element.clientHeight && innerWidth >= 600) element.classList.add("double");
  const { offsetWidth: width, offsetHeight: height } = element;
  const clamp = (value, most) => Math.max(8, Math.min(value, most - 8));
  const at = (x, y) => new DOMRect(clamp(x, innerWidth - width), clamp(y, innerHeight - height), width, height);
  const playable = [...document.querySelectorAll(".legal, #dock")].map((other) => other.getBoundingClientRect());
  const cost = (spot) => playable.reduce((sum, other) => sum + overlap(spot, other), 100 * overlap(spot, box));
  const spots = [
    at(box.right + 10, box.top),
    at(box.left - width - 10, box.top),
    at(box.left, box.top - height - 10),
    at(box.left, box.bottom + 10),
  ];
  const isAbove = group && group.top > height + 16;
  const { left, top } = isAbove
    ? at(box.left + (box.width - width) / 2, group.top - height - 8)
    : spots.sort((a, b) => cost(a) - cost(b))[0];
  Object.assign(element.style, { left: `${left}px`, top: `${top}px` });
}

/** A pinned popover takes clicks and the focus; any other only shows, until the pointer moves on. */
export function openPopover(anchor, content, pinned) {
  const [box, parent] = [anchor.getBoundingClientRect(), anchor.closest("dialog") ?? document.body];
  const group = anchor.closest("#dock, .hand:has(.face), .grid")?.getBoundingClientRect();
  closePopover();
  const element = h(
    ".popover",
    { class: [pinned && "pinned"], role: pinned ? "dialog" : "tooltip", tabindex: -1 },
    content,
  );
  parent.append(element);
  [popover, opener] = [element, anchor.querySelector("button") ?? anchor];
  place(element, box, group);
  if (pinned) (element.querySelector("button.move") ?? element).focus();
  return (...more) => {
    element.append(...more);
    if (element === popover) place(element, box, group);
  };
}

export function openDialog(title, ...content) {
  closeDialog();
  const close = h("button.quiet", { "aria-label": "Close", onclick: closeDialog }, "✕");
  const dialog = h(
    "dialog",
    {
      "aria-label": title,
      onclose: () => dialog.remove(),
      onclick: (event) => event.target === dialog && closeDialog(),
    },
    h("header", null, h("h2", null, title), close),
    h(".content", null, content),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialog() {
  closePopover();
  const dialog = document.querySelector("dialog");
  dialog?.close();
  dialog?.remove();
}

export function toast(text, bad = false) {
  const element = h(
    ".toast",
    { class: [bad && "bad", text.includes("\n") && "code"], onclick: () => element.remove() },
    text,
  );
  const toasts = byId("toasts");
  toasts.replaceChildren(...[...toasts.children].filter((other) => other.textContent !== text).slice(-1), element);
  setTimeout(() => element.remove(), 3000 + 50 * text.length);
}
