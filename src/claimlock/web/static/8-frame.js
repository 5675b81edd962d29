// The bar, the rail and the tabs; the keys; and the start.

const panes = () =>
  Object.entries(PANES).filter(([, pane]) => state.view.gates || !pane.needsGates);

function drawBar() {
  const tally = (status) => {
    const total = state.view.numbers.filter((each) => each.status === status).length;
    const onclick = () => step(1, (found, kind) => found === status && kind === "number");
    return h(
      "button.tally",
      { onclick, disabled: !total, title: MEANINGS[status] },
      sign(status),
      h("b", total.toLocaleString("en")),
      ` ${status}`,
    );
  };
  const { acts, name, signs, refusal } = state.seat;
  const seat = !acts
    ? "Read-only"
    : refusal
      ? "Cannot decide"
      : `${name}${signs ? ", signing" : ""}`;
  fill(
    $("bar"),
    h("span.brand", "Claimlock"),
    h("span.title", state.view.title),
    h("div.tallies", ["traced", "mismatch", "ambiguous", "unsupported"].map(tally)),
    h("span.seat", { title: refusal }, seat),
    button("Keys", showKeys, { key: "?", look: "link" }),
  );
  document.title = `${state.view.title || "Paper"} · Claimlock`;
}

function drawRail() {
  const current = state.pane === "gate" && currentGate().id;
  const row = (gate, label, look) => {
    const first =
      gate.sections.find((each) => each.state !== "approved") ?? gate.sections[0] ?? gate;
    const attributes = {
      onclick: () => openGate(first.id),
      "aria-current": gate.id === current && "true",
      "aria-label": `${gateTitle(gate)}, ${gate.state}`,
      title: `${gateTitle(gate)}: ${gate.state}`,
    };
    return h(
      `button.${look}`,
      attributes,
      sign(gate.state),
      h("span.name", label),
      look === "gate" && h("span.quiet", gate.state),
    );
  };
  const heading = (section) =>
    h(
      "button.part",
      { onclick: () => $(`s-${section.id}`).scrollIntoView() },
      h("span.name", section.heading),
    );
  const gates = state.view.gates?.map((gate) => [
    row(gate, gateTitle(gate), "gate"),
    gate.sections.map((each) => row(each, each.name, "part")),
  ]);
  fill(
    $("rail"),
    h("h4", gates ? "Gates" : "Sections"),
    gates ?? state.paper.sections.map(heading),
  );
  for (const section of $("paper").children)
    section.classList.toggle("deciding", current === `G7:${section.id.slice(2)}`);
}

function drawTabs() {
  const tab = ([name, pane]) => {
    const total = pane.tally?.();
    const attributes = {
      role: "tab",
      "aria-selected": String(name === state.pane),
      onclick: () => show(name),
    };
    return h("button", attributes, pane.title, total > 0 && h("span.total", String(total)));
  };
  fill($("tabs"), panes().map(tab));
}

let drawing = 0;
let drawn = "";
async function drawPane() {
  const turn = ++drawing;
  const acknowledge = () => ((state.moved = false), drawPane());
  $("pane").ariaBusy = "true"; // its buttons are still those of the last thing shown
  let content;
  try {
    content = await PANES[state.pane].draw();
  } catch (error) {
    content = h("p.problem", coded(explain(error)));
  }
  if (turn !== drawing) return;
  const hadFocus = $("pane").contains(document.activeElement);
  fill(
    $("pane"),
    state.moved &&
      h(
        "div.card.moved",
        h("p", "This changed on disk while you were reading it."),
        button("I have seen the change", acknowledge),
      ),
    state.seat.refusal &&
      PANES[state.pane].watched &&
      h("p.problem", coded(capital(state.seat.refusal))),
    content,
  );
  $("pane").ariaBusy = "false";
  const place = JSON.stringify([state.pane, state.chosen, state.gate, state.moved]);
  if (place !== drawn) $("pane").scrollTop = 0;
  drawn = place;
  if (hadFocus) $("pane").focus();
}

// What is drawn anew gives the focus back to whatever has taken its place.
function drawFrame() {
  const buttons = () => [...document.querySelectorAll("#bar button, #rail button, #tabs button")];
  const focused = buttons().indexOf(document.activeElement);
  if (!panes().some(([name]) => name === state.pane)) state.pane = "todo";
  drawBar();
  drawRail();
  drawTabs();
  drawPane();
  buttons()[focused]?.focus();
}

function show(pane) {
  Object.assign(state, { pane, moved: false });
  drawFrame();
}

function openNextGate() {
  if (state.view.gates)
    openGate(nextGate(state.view, state.pane === "gate" && currentGate().id)?.id ?? "G8");
}

function turnPane(by) {
  const names = panes().map(([name]) => name);
  show(names.at((names.indexOf(state.pane) + by) % names.length));
}

// Keys without an action here press the button that shows them.
const KEYS = [
  ["j", "Next number or citation that needs you", () => step(1, needsLook)],
  ["k", "The one before", () => step(-1, needsLook)],
  ["n", "Next number or citation of any status", () => step(1)],
  ["p", "The one before", () => step(-1)],
  ["1", "Bind to that candidate; also 2 to 5"],
  ["f", "Write the evidence’s value in the paper"],
  ["e", "Exempt the number"],
  ["g", "Next open gate or section", openNextGate],
  ["A", "Approve it, and go on to the next (Shift+A)"],
  ["]", "Next tab", () => turnPane(1)],
  ["[", "The tab before", () => turnPane(-1)],
  ["s", "Into the side panel, where Tab reaches the rest", () => $("pane").focus()],
  ["Escape", "Back to the paper", () => (fill($("notice")), $("reader").focus())],
  ["?", "These keys", showKeys],
];

function showKeys() {
  const rows = KEYS.map(([key, meaning]) => [h("dt", h("kbd", key)), h("dd", meaning)]);
  showDialog(
    "Keys",
    h("dl", rows),
    button("Close", () => $("dialog").close()),
  );
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=checkbox]), select");
  const command = event.metaKey || event.ctrlKey !== event.altKey; // both are AltGr
  if (!state.view || $("dialog").open || command || (typing && event.key !== "Escape")) return;
  const action = KEYS.find(([key]) => key === event.key)?.[2];
  const shown = [...$("pane").querySelectorAll("[data-key]")].find(
    (each) => each.dataset.key === event.key,
  );
  const deliberate =
    !event.repeat && $("pane").ariaBusy !== "true" && (event.key !== "A" || event.shiftKey);
  if (action) action();
  else if (shown && deliberate) shown.click();
  else return;
  event.preventDefault();
});
$("dialog").addEventListener("close", () => delete $("dialog").dataset.outdated);
$("notice").addEventListener("click", () => fill($("notice")));
addEventListener("hashchange", () => location.reload());

start();
