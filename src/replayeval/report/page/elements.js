// Building elements. Users' text only ever becomes text nodes, never markup.

"use strict";

const UNSAFE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const MARKS = { pass: "✓", fail: "✕", error: "!", stale: "≈", unknown: "?", recorded: "●" };

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);

function visible(text) {
  return String(text).replace(UNSAFE, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`;
  });
}

/** Replace an element's content. Strings become text nodes; null, false and "" are skipped. */
function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child === null || child === undefined || child === false || child === "") continue;
    element.append(child instanceof Node ? child : visible(child));
  }
  return element;
}

/** Make an element from "tag.class.class". */
function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return fill(element, children);
}

function button(spec, action, ...children) {
  const element = el(spec, children);
  element.type = "button";
  element.addEventListener("click", () => action(element));
  return element;
}

function toggle(spec, pressed, action, ...children) {
  const element = button(spec, action, children);
  element.setAttribute("aria-pressed", pressed);
  return element;
}

function explained(element, tooltip) {
  element.title = tooltip;
  return element;
}

/** Return a name in pieces, so that a narrow column breaks it after punctuation and not in a word. */
function breakable(name) {
  return name.split(/(?<=[:/_]|[a-z]\.)/).map((piece) => [piece, el("wbr")]);
}

/** A row of buttons of which exactly one is pressed. */
function choices(labels, chosen, choose) {
  const buttons = labels.map((label, index) =>
    toggle("button.choice", index === chosen, (pressed) => {
      for (const other of buttons) other.setAttribute("aria-pressed", other === pressed);
      choose(index);
    }, label));
  return buttons;
}

/** A disclosure whose content is built when it is first opened. */
function folded(summary, content, open = false) {
  const details = el("details", el("summary", summary));
  const build = () => details.childElementCount === 1 && details.append(el("div", content()));
  details.addEventListener("toggle", build);
  details.open = open;
  if (open) build();
  return details;
}

function badge(verdict, text = verdict) {
  const mark = el("span.mark", MARKS[verdict]);
  mark.setAttribute("aria-hidden", true);
  return el(`span.badge.${verdict}`, mark, text);
}

function table(header, rows) {
  return el("table.figures",
    el("thead", el("tr", header.map((name) => el("th", name)))),
    el("tbody", rows.map((row) => el("tr", row.map((cell) => el("td", el("div.capped", cell)))))));
}

/** Space out compact JSON as text: parsing it would round long numbers and respell others. */
function spaced(text) {
  try {
    if (!/^[[{]/.test(text) || !JSON.parse(text)) return text;
  } catch {
    return text;
  }
  let depth = 0;
  const gap = (short) => (text.length > 160 ? `\n${"  ".repeat(depth)}` : short);
  return text.replace(/"(?:[^"\\]|\\.)*"|\{\}|\[\]|[[\]{},:]|\s+/g, (token) => {
    if (token === "{" || token === "[") depth += 1;
    if (token === "}" || token === "]") depth -= 1;
    if (token === "{" || token === "[") return token + gap("");
    if (token === "}" || token === "]") return gap("") + token;
    if (token === ",") return `,${gap(" ")}`;
    return token === ":" ? ": " : token.trim();
  });
}
