// The paper, and moving about in it.

const needsLook = (status) => !["traced", "exempt", "verified", "not_checked"].includes(status);
const sourceOf = (id) => state.paper.sources[state.paper.cited[id]];
const statusOf = ({ kind, id }) =>
  (kind === "number" ? state.view.numbers[id] : sourceOf(id)).status;
const markOf = (element) => ({ kind: element.dataset.kind, id: Number(element.dataset.id) });
const marks = () => [...$("paper").querySelectorAll("[data-kind]")];
const elementOf = ({ kind, id }) =>
  $("paper").querySelector(`[data-kind="${kind}"][data-id="${id}"]`);

function drawNode(node) {
  if (typeof node === "string") return node;
  const [tag, attributes, ...children] = node;
  const inner = children.map(drawNode);
  const mark = (kind, id) => ({ "data-kind": kind, "data-id": id, role: "button", tabindex: -1 });
  if (tag === "number")
    return h(attributes.maths ? "mrow" : "span", mark("number", attributes.id), inner);
  if (tag === "reference") {
    return h(
      "span.reference",
      { onclick: () => goTo({ unit: state.paper.targets[attributes.label] }) },
      inner,
    );
  }
  if (tag !== "citations") return h(tag, attributes, inner);
  const cited = attributes.ids.map((id, at) => [
    at && "; ",
    h("span", mark("citation", id), sourceOf(id).label),
  ]);
  return attributes.bare ? cited : ["(", cited, ")"];
}

function drawPaper() {
  const sections = state.paper.sections.map((each) =>
    h("section", { id: `s-${each.id}` }, each.nodes.map(drawNode)),
  );
  fill($("paper"), sections.length ? sections : h("p.front", "There is no manuscript yet."));
}

function markNumbers() {
  for (const element of marks()) {
    const status = statusOf(markOf(element));
    if (element.dataset.status === status) continue;
    element.dataset.status = status;
    element.setAttribute("class", toneOf(status));
    element.setAttribute("aria-label", `${element.textContent}, ${words(status)}`);
    element.setAttribute("title", capital(words(status)));
  }
  $("paper")
    .querySelectorAll(".flagged")
    .forEach((each) => each.classList.remove("flagged"));
  for (const finding of state.view.findings) {
    if (finding.number === null && finding.severity !== "note")
      $(`u${finding.unit}`)?.classList.add("flagged");
  }
  if (state.chosen && !$("paper").querySelector("[aria-current]")) point(elementOf(state.chosen));
}

function point(element) {
  $("paper").querySelector("[aria-current]")?.removeAttribute("aria-current");
  element?.setAttribute("aria-current", "true");
}

function reveal(element) {
  const box = element.getBoundingClientRect();
  const frame = $("reader").getBoundingClientRect();
  const hidden = box.top < frame.top + 60 || box.bottom > frame.bottom - 60;
  element.scrollIntoView({ block: hidden ? "center" : "nearest", inline: "nearest" });
}

function choose(mark, element = elementOf(mark)) {
  state.chosen = mark;
  point(element);
  if (element) {
    reveal(element);
    element.focus({ preventScroll: true });
  }
  show("evidence");
}

// To a number's evidence if the place is a number, and else to its sentence.
function goTo({ number, unit }) {
  if (Number.isInteger(number)) return choose({ kind: "number", id: number });
  const element = $(`u${unit}`);
  if (element) (point(element), reveal(element));
}

// From the chosen mark, or else from the top of what is in view. It wraps around.
function step(by, wanted = () => true) {
  const all = by > 0 ? marks() : marks().reverse();
  const { top } = $("reader").getBoundingClientRect();
  let from = all.findIndex((each) => each.hasAttribute("aria-current")) + 1;
  from ||= Math.max(
    all.findIndex((each) => by * (each.getBoundingClientRect().top - top) > 0),
    0,
  );
  const next = [...all.slice(from), ...all.slice(0, from)].find((each) =>
    wanted(each.dataset.status, each.dataset.kind),
  );
  if (next) choose(markOf(next), next);
  else notify("There is none.");
}

const placeLink = (at) =>
  Number.isInteger(at.number ?? at.unit)
    ? button(at.place ?? "Show in the paper", () => goTo(at), { look: "link" })
    : at.place && h("span.quiet", at.place);

$("paper").addEventListener("click", (event) => {
  const element = event.target.closest("[data-kind]");
  if (element) choose(markOf(element), element);
});
