// What the check found, the gravest first, with what can be settled together.

const numbersWith = (...statuses) =>
  state.view.numbers
    .map((each, id) => ({ ...each, id }))
    .filter((each) => statuses.includes(each.status));
const otherFindings = () =>
  state.view.findings.filter(
    (each) => each.number === null || !needsLook(state.view.numbers[each.number].status),
  );

function around(quote, width = 60) {
  const [before, number = "", after = ""] = quote.split(/[⟦⟧]/);
  const start = before.length > width ? `…${before.slice(-width).replace(/^\S*\s/, "")}` : before;
  const end = after.length > width ? `${after.slice(0, width).replace(/\s\S*$/, "")}…` : after;
  return [start, h("mark", number), end];
}

// The owner's ticks and folds outlast a new drawing. What was objected to starts without a tick.
const ticks = new Map();
const folds = new Map();
const objectedTo = (item) =>
  ["rejected", "escalated"].includes(item.status) || (item.thing && !item.awaits);

// A list whose ticked rows `offer` can act on. All are listed, so that none is settled unseen.
function ticked(items, draw, offer) {
  const key = (item) => item.hash ?? item.quote;
  const chosen = new Set(items.filter((item) => ticks.get(key(item)) ?? !objectedTo(item)));
  const tick = (item, on) => (ticks.set(key(item), on), chosen[on ? "add" : "delete"](item));
  const bar = h("div.buttons.bulk");
  const update = () =>
    fill(
      bar,
      offer(items.filter((each) => chosen.has(each))),
      items.length > 1 &&
        button(chosen.size ? "Tick none" : "Tick all", () => tickAll(!chosen.size), {
          look: "link",
        }),
    );
  const tickAll = (on) => {
    items.forEach((each) => tick(each, on));
    list.querySelectorAll("input").forEach((box) => (box.checked = on));
    update();
    bar.lastChild.focus();
  };
  const row = (item) => {
    const onchange = (event) => (tick(item, event.target.checked), update());
    const box = h("input", {
      type: "checkbox",
      checked: chosen.has(item),
      onchange,
      "aria-label": `Include ${item.text ?? item.message}`,
    });
    return h("div.ticked", box, h("div", draw(item)));
  };
  const list = paged(items, offer.hidden ? draw : row, items.length);
  if (!offer.hidden) update();
  return [!offer.hidden && bar, list];
}

const offering = (allowed, offer) => Object.assign(offer, { hidden: !allowed });

// Its body is drawn when it is first opened.
function group(title, status, total, body, openAtFirst) {
  const key = [state.pane, state.pane === "gate" && currentGate().id, title].join();
  const open = folds.get(key) ?? openAtFirst;
  const onclick = () => folds.set(key, !details.open);
  const draw = () => details.children.length === 1 && details.append(...present([body()]));
  const details = h(
    "details.group",
    { open, ontoggle: draw },
    h("summary", { onclick }, sign(status), h("b", title), h("span.total", String(total))),
  );
  if (open) draw();
  return details;
}

const numberRow = (number) =>
  h(
    "button.row",
    { onclick: () => goTo({ number: number.id }) },
    around(number.quote),
    number.expected && h("b.expected", ` → ${number.expected}`),
  );

function drawMismatches(wrong) {
  const fixable = wrong.filter((each) => each.fixable);
  const offer = (chosen) =>
    button(
      `Write the evidence’s value for ${chosen.length}`,
      () => act({ do: "fix", numbers: chosen.map((each) => each.id) }),
      { disabled: !chosen.length },
    );
  return [
    h("p.quiet", "Look at each first: the result file may be the side that is out of date."),
    fixable.length > 0 && ticked(fixable, numberRow, offering(mayAct(), offer)),
    paged(
      wrong.filter((each) => !each.fixable),
      numberRow,
    ),
  ];
}

function drawDoubtful(alike) {
  const offer = (chosen) =>
    button(
      `Exempt ${chosen.length}…`,
      () =>
        exemptNumbers(
          chosen.map((each) => each.id),
          count(chosen.length, "number"),
        ),
      { disabled: !chosen.length },
    );
  return ticked(alike, numberRow, offering(mayAct(), offer));
}

PANES.todo = {
  title: "To do",
  tally: () =>
    numbersWith("mismatch", "ambiguous", "unsupported").length +
    otherFindings().filter((each) => each.severity !== "note").length,
  draw() {
    const wrong = numbersWith("mismatch");
    const doubtful = groupBy(
      numbersWith("ambiguous", "unsupported"),
      (each) => `${capital(each.status)}: ${each.reason ?? "no evidence"}`,
    );
    const finding = (each) => [
      h("p", capital(each.message)),
      h("p.quiet", coded(capital(each.help))),
      placeLink(each),
    ];
    const found = (severity) =>
      groupBy(
        otherFindings().filter((each) => each.severity === severity),
        (each) => each.rule,
      ).map(([rule, alike]) =>
        group(
          capital(words(rule)),
          severity,
          alike.length,
          () => paged(alike, finding),
          severity === "error",
        ),
      );
    const skipped = state.view.not_checked;
    const passedOver = (each) => [
      h("p", capital(each.reason)),
      h("p.quiet", coded([each.place, each.help].filter(Boolean).join(": "))),
    ];
    const [total, next] = [this.tally(), state.view.gates && nextGate(state.view)];
    return [
      h(
        "h2",
        total
          ? `${count(total, "thing")} to look at`
          : skipped.length
            ? "Nothing was found in what could be checked"
            : "The check found nothing to mend",
      ),
      h(
        "div.buttons",
        total > 0 && button("Go to the next", () => step(1, needsLook), { key: "j" }),
        next &&
          button(`Open ${gateTitle(next)}`, () => openGate(next.id), {
            key: "g",
            look: total ? "" : "primary",
          }),
      ),
      wrong.length > 0 &&
        group(
          "Numbers that disagree with the evidence",
          "mismatch",
          wrong.length,
          () => drawMismatches(wrong),
          true,
        ),
      found("error"),
      doubtful.map(([title, alike]) =>
        group(title, alike[0].status, alike.length, () => drawDoubtful(alike), alike.length <= 5),
      ),
      found("warning"),
      skipped.length > 0 &&
        group(
          "Not checked",
          "not_checked",
          skipped.length,
          () => paged(skipped, passedOver),
          !total,
        ),
      found("note"),
    ];
  },
};
