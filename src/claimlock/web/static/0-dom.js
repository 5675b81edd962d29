// The scripts are joined in the order of their names. Strings only ever become text nodes.
"use strict";

const MATHML = "http://www.w3.org/1998/Math/MathML";
const PAGE = 50;
const $ = (id) => document.getElementById(id);
const present = (children) => children.flat(Infinity).filter((c) => c && c !== true);
const fill = (element, ...children) => element.replaceChildren(...present(children));
const words = (name) => name.replace(/[-_]/g, " ");
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const when = (time) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

// h("p.quiet", {title: "…", onclick}, "text", child). The attributes may be left out.
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const isMaths = tag[0] === "m" && tag !== "mark";
  const element = isMaths ? document.createElementNS(MATHML, tag) : document.createElement(tag);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === 0) element.setAttribute(name, value);
  }
  element.classList.add(...classes.filter(Boolean));
  element.append(...present(children));
  return element;
}

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items)
    (groups.get(key(item)) ?? groups.set(key(item), []).get(key(item))).push(item);
  return [...groups];
}

// Each state has a sign as well as a tone, so that colour is never the only cue.
const TONES = {
  good: ["✓", "traced verified approved passed accepted admitted resolved"],
  bad: [
    "✕",
    "mismatch blocked failed error miscited not_found retracted unknown rejected conflicting",
  ],
  weak: ["!", "unsupported warning escalated"],
  doubt: ["?", "ambiguous not_checked unverified disputed"],
  moved: ["↻", "stale revised"],
  open: ["○", "ready pending open unresolved"],
  plain: ["–", ""],
};
const toneOf = (state) =>
  Object.keys(TONES).find((tone) => TONES[tone][1].split(" ").includes(state)) ?? "plain";
const sign = (state) =>
  h(`span.sign.${toneOf(state)}`, { "aria-hidden": "true" }, TONES[toneOf(state)][0]);
const badge = (state) => h(`span.badge.${toneOf(state)}`, sign(state), words(state));

// A double click must not land on the button that has taken the first one's place.
function button(label, action, { key, look = "", disabled } = {}) {
  const onclick = (event) => event.detail < 2 && action();
  const attributes = { type: "button", onclick, disabled, "data-key": key };
  return h(`button.${look}`, attributes, label, key && h("kbd", { "aria-hidden": "true" }, key));
}

// Long lists are drawn a page at a time.
function paged(items, draw, size = PAGE) {
  const list = h("ul.list");
  const add = (from, to) => {
    list.append(...items.slice(from, to).map((item) => h("li", draw(item))));
    if (to >= items.length) return;
    const showMore = () => (more.remove(), add(to, to + 10 * PAGE));
    const more = h(
      "li",
      button(`Show more (${items.length - to} left)`, showMore, { look: "link" }),
    );
    list.append(more);
  };
  add(0, size);
  return list;
}

// Help texts put commands in backticks, and quotes put their number in ⟦ ⟧.
const coded = (text) => text.split("`").map((part, at) => (at % 2 ? h("code", part) : part));
const quoted = (text) => text.split(/[⟦⟧]/).map((part, at) => (at % 2 ? h("mark", part) : part));
const breakable = (name) => name.split(/(?<=[/_.#])(?=\D)/).map((part) => [part, h("wbr")]);
const edits = (parts) =>
  h(
    "p.edits",
    parts.map(([kind, text]) => h(["ins", "del"].includes(kind) ? kind : "span", text)),
  );

function showDialog(question, ...body) {
  fill($("dialog"), h("h2", { id: "question" }, question), body);
  $("dialog").showModal();
}

// Asks for a reason. `send` records it; if that fails, the dialog stays and keeps what was typed.
function askReason(question, verb, send) {
  const input = h("input", { required: true, autofocus: true, autocomplete: "off" });
  const problem = h("p.problem", { role: "alert" });
  const onsubmit = async (event) => {
    event.preventDefault();
    if (await send(input.value)) $("dialog").close();
    else fill(problem, $("notice").textContent);
  };
  const buttons = h(
    "div.buttons",
    h("button.primary", verb),
    button("Cancel", () => $("dialog").close()),
  );
  showDialog(
    question,
    h("form", { onsubmit }, h("label", "Reason, which is recorded", input), problem, buttons),
  );
}

let noticeTimer;
function notify(text, kind = "") {
  $("notice").className = kind;
  fill($("notice"), coded(text));
  clearTimeout(noticeTimer);
  if (!kind) noticeTimer = setTimeout(() => fill($("notice")), 4000);
}
