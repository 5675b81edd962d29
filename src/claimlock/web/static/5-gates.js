// One gate or section: what blocks it, what it shows or what changed in it, and the decision.

const decidable = (view) =>
  view.gates.flatMap((gate) => (gate.sections.length ? gate.sections : [gate]));
const gateTitle = (gate) => `${gate.id.slice(0, 2)} ${capital(gate.name)}`;
const currentGate = () =>
  decidable(state.view).find((gate) => gate.id === state.gate) ??
  nextGate(state.view) ??
  state.view.gates.at(-1);
const OBJECTIONS = { send_back: "Send back", reject: "Reject", escalate: "Escalate" };
const SHOWN = {
  scope: "Scope",
  source: "Sources",
  claim: "Claims",
  results: "Result files",
  file: "Files",
  number: "Numbers and their bindings",
  risk: "Accepted risks",
  point: "Review points",
};

function nextGate(view, after) {
  const all = decidable(view);
  const from = all.findIndex((gate) => gate.id === after) + 1;
  return [...all.slice(from), ...all.slice(0, from)].find((gate) => gate.state !== "approved");
}

function openGate(id) {
  state.gate = id;
  $(`s-${id.slice(3)}`)?.scrollIntoView();
  show("gate");
}

const decision = (made) => [
  h("p", `${capital(made.verb)} by ${made.by}`, made.reason && `: ${made.reason}`),
  h("p.quiet", `${when(made.time)}, ${made.how}`),
];

// A button for one decision. All but a plain approval ask for their reason.
function decide(label, body, what, options = {}) {
  const send = (reason) => act({ ...body, reason }, options.next);
  const verb = options.verb ?? label;
  const plain = body.action === "approve";
  const disabled = options.disabled || state.moved || !body.names.length;
  const action = () => (plain ? send("") : askReason(`${verb}: ${what}`, verb, send));
  return mayDecide() && button(plain ? label : `${label}…`, action, { ...options, disabled });
}

function drawBlockers(kind, alike) {
  const row = (each) => [
    !each.awaits && h("p", coded(capital(each.message))),
    each.quote && h("blockquote", quoted(each.quote)),
    !each.awaits && each.help !== alike[0].help && h("p.quiet", coded(capital(each.help))),
    h("div.line", placeLink(each), each.waiver === "alone" && accept([each], "Accept this risk")),
  ];
  const accept = (chosen, label) =>
    decide(
      label,
      { do: "risks", action: "accept_risk", names: chosen.map((each) => each.hash) },
      words(kind),
    );
  const things = (chosen) => ({ do: "things", names: chosen.map((each) => each.thing) });
  const approve = (chosen) => [
    decide(`Approve ${chosen.length}`, { ...things(chosen), action: "approve" }),
    decide("Reject", { ...things(chosen), action: "reject" }, words(kind)),
  ];
  let body = paged(alike, row);
  if (alike.every((each) => each.thing.startsWith("point:")))
    body = paged(
      state.view.points.filter((each) => each.answer === "open"),
      drawPoint,
    );
  else if (alike.every((each) => each.thing))
    body = ticked(alike, row, offering(mayDecide(), approve));
  else if (alike.every((each) => each.waiver === "together")) {
    body = ticked(
      alike,
      row,
      offering(mayDecide(), (chosen) => accept(chosen, `Accept ${count(chosen.length, "risk")}`)),
    );
  }
  return [h("p.quiet", coded(capital(alike[0].awaits ? alike[0].message : alike[0].help))), body];
}

function drawShown(gate) {
  if (gate.approval && gate.changes.length) {
    return [
      h("h4", `Changed since ${gate.approval.by} approved it`),
      paged(gate.changes, edits, gate.changes.length),
    ];
  }
  if (gate.id.startsWith("G7:"))
    return h(
      "p.quiet",
      "This decision covers the section’s text, tables and figures, marked in the margin of the paper.",
    );
  const item = ([, text]) => {
    const [first, ...rest] = text.split("\n");
    return [h("p", first), rest.map((line) => h("p.quiet", line))];
  };
  return groupBy(gate.items, ([kind]) => kind).map(([kind, items]) =>
    group(
      SHOWN[kind] ?? capital(kind),
      "",
      items.length,
      () => paged(items, item, items.length),
      items.length <= 8 * PAGE,
    ),
  );
}

function drawRisk(risk) {
  const withdraw = decide(
    "Withdraw",
    { do: "risks", action: "reject", names: [risk.hash] },
    words(risk.kind),
    { look: "link" },
  );
  return [h("p", coded(capital(risk.message))), decision(risk.accepted), withdraw];
}

function drawRelease() {
  const keep = (view, reply) => (state.release = reply.release);
  const release = (anonymous) => () => act({ do: "release", anonymous }, keep);
  const made = state.view.released && state.release;
  return h(
    "div.card.release",
    h("h3", state.view.released ? "Released" : "All eight gates are approved"),
    state.view.released &&
      h("p", `This version was released in ledger entry ${state.view.released}.`),
    made && [
      h(
        "p",
        "The paper is ",
        h("code", `${made.folder}/paper.pdf`),
        ". Publish its head apart from it, so that anyone can run:",
      ),
      h("pre", `claimlock verify ${made.folder} --head ${made.head}`),
      made.notes.map((note) => h("p.problem", capital(note))),
    ],
    mayDecide() && [
      h(
        "p.quiet",
        "A release holds the PDF, its sources, the result files in use and the ledger, which quotes earlier wordings. An anonymous one leaves out names, paths and reviews.",
      ),
      h(
        "div.buttons",
        button("Release", release(false), {
          look: state.view.released ? "" : "primary",
          disabled: state.moved,
        }),
        button("Release anonymously", release(true), { disabled: state.moved }),
      ),
    ],
  );
}

function drawDecision(gate) {
  const body = (action) => ({ do: "gate", names: [gate.id], action });
  const next = (view) => {
    state.gate = nextGate(view, gate.id)?.id ?? "G8";
    $(`s-${state.gate.slice(3)}`)?.scrollIntoView();
  };
  const options = { next, disabled: gate.blockers.length > 0 };
  const open = gate.state !== "approved";
  return (
    mayDecide() &&
    h(
      "div.buttons.footer",
      open && decide("Approve", body("approve"), "", { ...options, key: "A", look: "primary" }),
      open &&
        decide(
          "With edits",
          body("approve_with_edits"),
          "save them first, and say what you changed",
          { ...options, look: "link", verb: "Approve with edits" },
        ),
      Object.entries(OBJECTIONS).map(([action, label]) =>
        decide(label, body(action), gateTitle(gate), { look: "link" }),
      ),
    )
  );
}

PANES.gate = {
  title: "Gate",
  needsGates: true,
  watched: () => [currentGate().seal, currentGate().blockers],
  draw() {
    const gate = currentGate();
    const [blockers, risks] = [gate.blockers, gate.risks].map((hashes) =>
      hashes.map((hash) => state.view.blockers[hash]),
    );
    const criteria = Object.entries(gate.criteria);
    const passed = criteria.filter(([, outcome]) => outcome === "passed");
    const criterion = ([name, outcome]) =>
      h("li", sign(outcome), capital(words(name)), h("span.quiet", words(outcome)));
    return [
      h("div.line.lead", h("h2", gateTitle(gate)), badge(gate.state)),
      gate.id === "G8" && !nextGate(state.view) && drawRelease(),
      gate.objection && h("div.card", decision(gate.objection)),
      gate.state === "approved" && decision(gate.approval),
      h("ul.criteria", criteria.filter((each) => !passed.includes(each)).map(criterion)),
      passed.length > 0 &&
        h(
          "details",
          h("summary", `${passed.length} of ${criteria.length} criteria passed`),
          h("ul.criteria", passed.map(criterion)),
        ),
      gate.unchecked.map((reason) => h("p.quiet", coded(`Not checked: ${reason}.`))),
      groupBy(blockers, (each) => each.kind).map(([kind, alike]) =>
        group(
          capital(words(kind)),
          "blocked",
          alike.length,
          () => drawBlockers(kind, alike),
          alike.length <= 8 * PAGE,
        ),
      ),
      drawShown(gate),
      risks.length > 0 &&
        group("Risks that were accepted", "accepted_risk", risks.length, () =>
          paged(risks, drawRisk),
        ),
      gate.id === "G8" &&
        h(
          "p.quiet",
          coded(
            "Files are shown by their hashes. Read the PDF that `claimlock build` makes before you approve.",
          ),
        ),
      drawDecision(gate),
    ];
  },
};
