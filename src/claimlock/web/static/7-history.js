// The reviews with their points, the scores over the revisions, and the ledger.

function drawPoint(point) {
  const [said, ...rest] = point.text.split("\n");
  const body = (action) => ({ do: "things", names: [point.id], action });
  return [
    h("p", said),
    rest.map((line) => h("p.quiet", capital(line.trim()))),
    point.suggestion && h("p.quiet", `Suggested: ${point.suggestion}`),
    point.reason && h("blockquote", point.reason),
    h("div.buttons", badge(point.answer),
      point.answer !== "accepted" && decide("Accept", body("approve")),
      point.answer !== "overridden" && decide("Override", body("reject"), said),
      placeLink(point)),
  ];
}

function drawReview(review) {
  const { recommendation, ...scores } = review.scores ?? {};
  const scale = { overall: 10, confidence: 5 };
  const score = ([name, value]) => h("li", h("b", String(value)), `/${scale[name] ?? 4}`, h("span.quiet", name));
  const listing = (title, lines) => lines.length > 0 && h("details", h("summary", title), paged(lines, (line) => line));
  return h(
    "div.card",
    h("div.line", h("b", `${capital(review.mode)} by ${review.model}`), recommendation && h("span.badge.plain", recommendation)),
    review.outdated && h("p.problem", "The paper has changed since."),
    h("p", review.summary),
    review.scores && h("ul.scores", Object.entries(scores).map(score)),
    listing("Strengths", review.strengths),
    listing("Questions", review.questions),
  );
}

PANES.review = {
  title: "Review",
  needsGates: true,
  tally: () => state.view.points.filter((point) => point.answer === "open").length,
  watched: () => state.view.points.map((point) => point.id),
  draw() {
    const { reviews, points } = state.view;
    return [
      h("h2", reviews.length || points.length ? "Reviews are advice. You decide." : "No review yet"),
      !reviews.length && h("p.quiet", coded("`claimlock review` asks a model for one.")),
      reviews.map(drawReview),
      points.length > 0 && [h("h4", "Points"), paged(points, drawPoint)],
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
      each.changes.length > 0 && h("details", h("summary", "Changes"), paged(each.changes, (line) => line)),
    ];
    return [
      h("h2", entries.length ? "The ledger, newest first" : "The ledger is empty"),
      problems.map((problem) => h("p.problem", `Damaged: ${problem}`)),
      paged(entries, entry),
    ];
  },
};
