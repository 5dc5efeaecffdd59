// Making elements. Strings only ever become text nodes and attribute values, never markup.

export const byId = (id) => document.getElementById(id);

function fill(element, classes, properties, children) {
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "class") element.classList.add(...value.filter(Boolean));
    else if (name === "style") for (const [key, item] of Object.entries(value)) element.style.setProperty(key, item);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(children));
  return element;
}

const nodes = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** h("button.big", {onclick}, "text", child, [children]); false, null and "" are left out. */
export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag || "div"), classes, properties, children);
}

export function svg(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, properties, children);
}

export function show(element, ...children) {
  element.replaceChildren(...nodes(children));
}

/** A select of [value, label] pairs. */
export function select(properties, options, current) {
  const option = ([value, label]) => h("option", { value, selected: String(value) === String(current) }, label);
  return h("select", properties, options.map(option));
}

export const words = (name) => name.replaceAll("_", " ");
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const kindName = (kind) =>
  words(kind)
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase();

/** A run of the same word is said once, as in "pair ×2". */
function counted(items) {
  const runs = [];
  for (const item of items) {
    if (typeof item === "string" && runs.at(-1)?.[0] === item) runs.at(-1)[1]++;
    else runs.push([item, 1]);
  }
  return runs.map(([item, count]) => spell(item) + (count > 1 ? ` ×${count}` : ""));
}

export function spell(value) {
  if (Array.isArray(value)) return counted(value).join(", ");
  if (typeof value === "number") return value.toLocaleString("en");
  if (typeof value === "boolean") return value ? "yes" : "no";
  return value === null ? "none" : String(value);
}

const canvas = document.createElement("canvas").getContext("2d");

/** The style that colours a thing, with ink that can be read on it. What is not a plain colour is ignored. */
export function tint(colour, otherwise = "#55606b") {
  canvas.fillStyle = otherwise;
  canvas.fillStyle = String(colour);
  const hex = /^#[0-9a-f]{6}$/.test(canvas.fillStyle) ? canvas.fillStyle : otherwise;
  const [r, g, b] = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  return { "--colour": hex, "--on-colour": 0.299 * r + 0.587 * g + 0.114 * b > 150 ? "#1d1b16" : "#ffffff" };
}
