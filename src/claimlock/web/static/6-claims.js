// The claim register, to decide on one by one or together.

const LABELS = {
  type: ["literature", "method", "result", "interpretation", "contribution", "limitation"],
  taxonomy: ["grounded_fact", "inference", "assumption", "tbd_placeholder"],
};
const FILTERS = {
  "Waiting for a decision": (claim) => ["pending", "revised"].includes(claim.status),
  "Rejected or escalated": objectedTo,
  "With a problem": (claim) => claim.problems.length > 0,
  Approved: (claim) => claim.status === "approved",
  All: () => true,
};
let claimFilter = Object.keys(FILTERS)[0];

const select = (name, options, value, onchange) =>
  h(
    "select",
    { "aria-label": name, onchange },
    options.map((each) => h("option", { value: each, selected: each === value }, words(each))),
  );

function claimDetails(claim) {
  const body = (action) => ({ do: "things", names: [claim.id], action });
  const relabelled = body("approve");
  const label = (name) =>
    select(
      capital(name),
      LABELS[name],
      claim[name],
      (event) => (relabelled[name] = event.target.value),
    );
  const support = ([type, name, quote]) => [
    h("p", h("code", name), h("span.quiet", ` ${words(type)}`)),
    quote && h("blockquote", quote),
  ];
  return [
    claim.earlier.length > 0 && [h("h4", "Its last change"), edits(claim.earlier)],
    h("h4", "Rests on"),
    claim.evidence.length ? claim.evidence.map(support) : h("p.quiet", "Nothing"),
    claim.approver && h("p.quiet", `${capital(claim.status)} by ${claim.approver}`),
    mayDecide() && [
      h("div.buttons", Object.keys(LABELS).map(label)),
      h(
        "div.buttons",
        decide("Approve", relabelled),
        Object.entries(OBJECTIONS).map(([action, name]) =>
          decide(name, body(action), "this claim", { look: "link" }),
        ),
      ),
    ],
  ];
}

function claimRow(claim) {
  const ontoggle = () => more.children.length === 1 && more.append(...present(claimDetails(claim)));
  const labels = [claim.type, claim.taxonomy, claim.risk].map(words).join(" · ");
  const more = h("details", { ontoggle }, h("summary", labels, " ", badge(claim.status)));
  return [
    h("button.row", { onclick: () => goTo({ unit: claim.unit }) }, claim.text),
    claim.problems.map((problem) => h("p.problem", coded(capital(problem)))),
    more,
  ];
}

PANES.claims = {
  title: "Claims",
  needsGates: true,
  watched: () => state.view.claims.map((claim) => claim.hash),
  draw() {
    const all = state.view.claims;
    const listed = all.filter(FILTERS[claimFilter]);
    const onchange = (event) => ((claimFilter = event.target.value), drawPane());
    const offer = (chosen) => {
      const body = (action) => ({ do: "things", names: chosen.map((claim) => claim.id), action });
      const assumed = chosen.filter((claim) => claim.assumed).length;
      return [
        decide(
          `Approve ${chosen.length}${assumed ? `, with ${count(assumed, "assumption")}` : ""}`,
          body("approve"),
          "",
          { look: "primary" },
        ),
        Object.entries(OBJECTIONS).map(([action, name]) =>
          decide(name, body(action), count(chosen.length, "claim"), { look: "link" }),
        ),
      ];
    };
    return [
      h(
        "div.line.lead",
        h("h2", `${all.filter(FILTERS.Approved).length} of ${all.length} approved`),
        select("Show", Object.keys(FILTERS), claimFilter, onchange),
      ),
      listed.length
        ? ticked(listed, claimRow, offering(mayDecide(), offer))
        : h("p.quiet", "There is no such claim."),
    ];
  },
};
