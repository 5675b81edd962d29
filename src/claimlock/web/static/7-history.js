// The reviews with their points, the scores over the revisions, and the ledger.

function drawPoint(point) {
  const [said, ...rest] = point.text.split("\n");
  const body = (action) => ({ do: "things", names: [point.id], action });
  return [
    h("p", said),
    rest.map((line) => h("p.quiet", capital(line.trim()))),
    point.suggestion && h("p.quiet", `Suggested: ${point.suggestion}`),
    point.reason && h("blockquote", point.reason),
    h(
      "div.buttons",
      badge(point.answer),
      point.answer !== "accepted" && decide("Accept", body("approve")),
      point.answer !== "overridden" && decide("Override", body("reject"), said),
      placeLink(point),
    ),
  ];
}

function drawReview(review) {
  const { recommendation, ...scores } = review.scores ?? {};
  const scale = { overall: 10, confidence: 5 };
  const score = ([name, value]) =>
    h("li", h("b", String(value)), `/${scale[name] ?? 4}`, h("span.quiet", name));
  const listing = (title, lines) =>
    lines.length > 0 &&
    h(
      "details",
      h("summary", title),
      paged(lines, (line) => line),
    );
  return h(
    "div.card",
    h(
      "div.line",
      h("b", `${capital(review.mode)} by ${review.model}`),
      recommendation && h("span.badge.plain", recommendation),
    ),
    review.outdated && h("p.problem", "The paper has changed since."),
    h("p", review.summary),
    review.scores && h("ul.scores", Object.entries(scores).map(score)),
    listing("Strengths", review.strengths),
    listing("Questions", review.questions),
  );
}

function drawRevision({ plot, scores, stopped, accepted, resolved, concerns }) {
  const concern = ({ text, labels, status, turns }) => [
    h("p", text),
    h("div.line", h("span.quiet", labels.join(" · ")), badge(status)),
    turns.map(([round, outcome, reason]) =>
      h("p.quiet", `Round ${round}, ${outcome}`, reason && `: ${reason}`),
    ),
  ];
  const tallies = Object.entries(resolved).map(
    ([kind, [done, all]]) => `${done} of ${all} of ${kind}`,
  );
  return [
    h("h4", "The last revision"),
    plot &&
      h("img", {
        src: plot,
        alt: `The reviewer’s score for each version: ${scores.map((each) => each ?? "none").join(", ")}`,
      }),
    h("p", stopped ? `It stopped: ${stopped}.` : "It has not finished."),
    h(
      "p.quiet",
      accepted === null
        ? coded("Its changes are in a copy. `claimlock revise --accept` shows them, and asks.")
        : `Version ${accepted} was taken.`,
    ),
    h("h4", "Weaknesses"),
    h("p.quiet", `Resolved: ${tallies.join(", and ")}.`),
    paged(concerns, concern),
  ];
}

PANES.review = {
  title: "Review",
  needsGates: true,
  tally: () => state.view.points.filter((point) => point.answer === "open").length,
  watched: () => state.view.points.map((point) => point.id),
  draw() {
    const { reviews, points, revision } = state.view;
    return [
      h(
        "h2",
        reviews.length || points.length || revision
          ? "Reviews are advice. You decide."
          : "No review yet",
      ),
      !reviews.length &&
        !revision &&
        h("p.quiet", coded("`claimlock review` asks a model for one.")),
      reviews.map(drawReview),
      points.length > 0 && [h("h4", "Points"), paged(points, drawPoint)],
      revision && drawRevision(revision),
    ];
  },
};

PANES.ledger = {
  title: "Ledger",
  needsGates: true,
  draw() {
    const { entries, problems } = state.view.ledger;
    const entry = (each) => [
      h("div.line", h("b", capital(each.summary)), h("span.quiet.time", when(each.time))),
      each.reason && h("blockquote", each.reason),
      h("p.quiet", h("code", each.id), " ", each.by),
      each.void && h("p.problem", `This does not count: ${each.void}`),
      each.changes.length > 0 &&
        h(
          "details",
          h("summary", "Changes"),
          paged(each.changes, (line) => line),
        ),
    ];
    return [
      h("h2", entries.length ? "The ledger, newest first" : "The ledger is empty"),
      problems.map((problem) => h("p.problem", `Damaged: ${problem}`)),
      paged(entries, entry),
    ];
  },
};
