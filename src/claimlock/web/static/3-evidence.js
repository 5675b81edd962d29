// The evidence behind the chosen number or citation, and what the owner can do about it.

const MEANINGS = {
  traced: "It agrees with the result that it is about.",
  mismatch: "The result that it is about has another value.",
  unsupported: "It reads as a result, and nothing backs it.",
  ambiguous: "There are candidates, and none convinces.",
  exempt: "It is no result of this paper.",
};

function drawSheet(sheet) {
  const row = ([used, ...cells]) =>
    h(
      used ? "tr.used" : "tr",
      cells.map((cell, x) => h("td", used && x === sheet.column ? h("mark", cell) : cell)),
    );
  return h(
    "div.sheet",
    h("div.file", h("code", breakable(sheet.file)), h("span.quiet", sheet.note)),
    h(
      "div.scroll",
      h(
        "table",
        h(
          "tr",
          sheet.head.map((name) => h("th", breakable(name))),
        ),
        sheet.rows.map(row),
      ),
    ),
    sheet.more > 0 &&
      h("div.file.quiet", `and ${sheet.more.toLocaleString("en")} more that it reads`),
  );
}

function drawRun(origin) {
  const run = state.view.runs[origin.run];
  const fact = (name, value) => value && [h("dt", name), h("dd", value)];
  const code = ([name, hash]) =>
    h(
      "details",
      h("summary", h("code", name), ` hash ${hash.slice(0, 8)}`),
      hash in state.view.code
        ? h("pre", state.view.code[hash])
        : h("p.quiet", "Its text, as it ran, is not at hand here."),
    );
  return h(
    "div.card",
    h("div.line", h("code", run.command), badge(origin.state)),
    origin.why && h("p.problem", capital(origin.why)),
    h(
      "dl",
      fact("Seed", run.seed ?? "none was given"),
      fact("Settings", run.config),
      fact("Started", when(run.started)),
      fact("Commit", run.commit),
      fact("Record", origin.run),
    ),
    run.code.map(code),
  );
}

function drawCandidate(candidate) {
  const steps = candidate.steps.map(([what, value]) => h("li", h("span", what), h("b", value)));
  const origins = candidate.files.map((file) => state.view.origins[file]);
  const known = groupBy(origins.filter(Boolean), (each) => each.run + each.state).map(
    ([, alike]) => alike[0],
  );
  known.sort((a, b) => Boolean(b.why) - Boolean(a.why));
  const unknown = candidate.files.filter((file, at) => !origins[at]);
  return [
    steps.length > 0 &&
      !(steps.length === 1 && /^(col|at)\(/.test(candidate.binding)) && [
        h("h4", "Derivation"),
        h("ol.steps", steps),
      ],
    h("h4", candidate.sheets.length ? "In the results" : "Rests on"),
    candidate.sheets.length ? candidate.sheets.map(drawSheet) : h("p", candidate.description),
    candidate.more_sheets > 0 && h("p.quiet", `It reads ${candidate.more_sheets} more like these.`),
    candidate.sheets.length > 0 && [
      h("details", h("summary", "Binding"), h("pre", candidate.binding)),
      h("h4", known.length > 1 ? "Runs" : "Run"),
      known.length > 0 && paged(known, drawRun, 1),
      unknown.length > 0 &&
        h(
          "p.quiet",
          `Not checked: no recorded run made ${unknown.length > 1 ? `${unknown.length} of these files` : known.length ? unknown[0] : "this file"}.`,
        ),
    ],
  ];
}

function offerCandidate(id, candidate, at) {
  const send = (verb) => () => act({ do: verb, numbers: [id], binding: candidate.binding });
  const usable = mayAct() && candidate.sheets.length > 0;
  const label = candidate.proposed ? "Accept" : candidate.fits ? "Bind" : "Bind all the same";
  const key = at < 9 ? String(at + 1) : undefined;
  return h(
    "div.card.candidate",
    h(
      "div.line",
      h(
        "span",
        h("b", candidate.gives),
        " ",
        h(
          "span.quiet",
          candidate.fits ? "fits" : "does not fit",
          candidate.proposed && ", proposed by a model",
        ),
      ),
      usable &&
        h(
          "span.buttons",
          button(label, send(candidate.proposed ? "accept" : "bind"), { key }),
          candidate.proposed && button("Reject", send("reject")),
        ),
    ),
    h("details", { open: at === 0 }, h("summary", candidate.description), drawCandidate(candidate)),
  );
}

function ownBinding(id) {
  const outcome = h("div");
  const input = h("input.code", {
    "aria-label": "Binding",
    required: true,
    spellcheck: "false",
    placeholder: 'mean(col("results/scores.csv", "acc"))',
  });
  const onsubmit = async (event) => {
    event.preventDefault();
    const reply = await act({ do: "preview", numbers: [id], binding: input.value });
    fill(outcome, reply && offerCandidate(id, reply.candidate, 9));
  };
  return h(
    "details",
    h("summary", "Type a binding"),
    h("form.line", { onsubmit }, input, h("button", "Try")),
    outcome,
  );
}

function exemptNumbers(numbers, what) {
  askReason(`Exempt ${what} as no result of this paper`, "Exempt", (reason) =>
    act({ do: "exempt", numbers, reason }),
  );
}

function drawNumber(id, detail) {
  const number = state.view.numbers[id];
  const { candidates = [], findings = [], lock } = detail;
  const settled = ["traced", "mismatch"].includes(number.status) && !candidates[0]?.proposed;
  const others = candidates.slice(settled ? 1 : 0);
  return [
    h(
      "div.line.lead",
      h("h2.value", number.text, number.expected && h("span.expected", ` → ${number.expected}`)),
      badge(number.status),
    ),
    h(
      "p",
      findings.length
        ? findings.map(([message]) => `${capital(message)}. `)
        : MEANINGS[number.status],
    ),
    h(
      "p.quiet",
      breakable(
        [detail.place, number.reason, lock && "recorded in claims.lock"]
          .filter(Boolean)
          .join(" · "),
      ),
    ),
    detail.remark && h("p.problem", capital(detail.remark)),
    mayAct() &&
      h(
        "div.buttons",
        number.fixable &&
          button(`Write ${number.expected} in the paper`, () => act({ do: "fix", numbers: [id] }), {
            key: "f",
            look: "primary",
          }),
        !["traced", "exempt"].includes(number.status) &&
          button("Exempt…", () => exemptNumbers([id], number.text), { key: "e" }),
        lock &&
          number.status !== "traced" &&
          button("Forget its entry", () => act({ do: "unbind", numbers: [id] }), { look: "link" }),
      ),
    settled && candidates[0] && drawCandidate(candidates[0]),
    others.length > 0 && [
      h("h4", settled ? "Other candidates" : "Candidates"),
      others.map((each, at) => offerCandidate(id, each, at)),
    ],
    mayAct() && ownBinding(id),
  ];
}

function drawCitation(id, { read, passages }) {
  const [key, source] = [state.paper.cited[id], sourceOf(id)];
  const unread = `Nothing of this source is at hand. Put its PDF at \`sources/${key}.pdf\`.`;
  return [
    h("div.line.lead", h("code", key), badge(source.status)),
    h("h2.work", source.title),
    h("p", source.authors),
    h("p.quiet", source.venue),
    source.notes.map((note) =>
      h(needsLook(source.status) ? "p.problem" : "p.quiet", capital(note)),
    ),
    h("h4", read === "title" ? "Passage" : `Nearest passages in its ${read}`),
    passages.map(([text, page]) => h("blockquote", text, page && h("cite", ` p. ${page}`))),
    h(
      "p.quiet",
      read === "title"
        ? coded(unread)
        : passages.length
          ? "They are chosen by shared words. Whether they support the sentence is for you to judge."
          : "No passage shares a word with the sentence.",
    ),
  ];
}

PANES.evidence = {
  title: "Evidence",
  async draw() {
    const chosen = state.chosen;
    if (chosen)
      return (chosen.kind === "number" ? drawNumber : drawCitation)(
        chosen.id,
        await detailOf(chosen),
      );
    const sample = (status) =>
      h("span.sample", h(`span.${toneOf(status)}`, { "data-kind": "number" }, "89.4"));
    return [
      h("h2", "Choose a number or a citation"),
      h("p.quiet", "Click one in the paper, or press ", h("kbd", "n"), " for the next."),
      h(
        "dl.legend",
        Object.entries(MEANINGS).map(([status, meaning]) => [
          h("dt", sample(status)),
          h("dd", h("b", `${capital(status)}. `), meaning),
        ]),
      ),
    ];
  },
};
