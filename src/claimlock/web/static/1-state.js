// What is shown, and the requests that keep it current. A page that holds its data makes none.

const STORED = JSON.parse($("data").textContent);
const POLL_MS = 700;
// In the order of their tabs. Each has a title and draw(), and may have tally() and watched().
const PANES = { todo: null, evidence: null, gate: null, claims: null, review: null, ledger: null };
const state = {
  view: null,
  paper: null,
  seat: { acts: false },
  pane: "todo",
  chosen: null, // {kind: "number" | "citation", id}
  gate: null,
  busy: false,
  moved: false, // what the pane shows changed on disk, and the owner has not yet seen that
  actions: 0,
};
const mayAct = () => state.seat.acts;
const mayDecide = () => state.seat.acts && !state.seat.refusal;
const explain = (error) =>
  [error.place, capital(error.message)].filter(Boolean).join(": ") +
  (error.help ? `. ${capital(error.help)}.` : ".");

async function request(path, query, body, secret = localStorage.getItem("token")) {
  let response;
  try {
    response = await fetch(`${path}?${new URLSearchParams(query)}`, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${secret}` },
      body: body && JSON.stringify(body),
    });
  } catch {
    throw { message: "the desk is closed", help: "run `claimlock open` again" };
  }
  const reply = await response.json();
  if (reply.error) throw reply.error;
  return reply;
}

const versions = () => ({ version: state.view?.version ?? "", paper: state.paper?.version ?? "" });
const detailOf = async ({ kind, id }) =>
  STORED ? STORED[kind][id] : request(`/${kind}`, { id, version: state.view.version });

function receive(reply, byOwner) {
  fill(
    $("behind"),
    reply.behind && coded(`This is the last version that could be read. ${explain(reply.behind)}`),
  );
  if (!reply.view) return;
  const before = state.view;
  const watched = () => JSON.stringify(state.view?.gates && PANES[state.pane].watched?.());
  const seen = watched();
  Object.assign(state, {
    view: reply.view,
    paper: reply.paper ?? state.paper,
    seat: reply.seat ?? state.seat,
  });
  if (before && !byOwner) {
    state.moved ||= mayDecide() && watched() !== seen;
    const shifted = before.numbers.length !== state.view.numbers.length;
    if (shifted || (reply.paper && state.chosen?.kind === "citation")) state.chosen = null;
    if ($("dialog").open) $("dialog").dataset.outdated = "yes";
    notify("The project changed on disk, and was checked again.");
  }
  if (reply.paper) drawPaper();
  markNumbers();
  drawFrame();
}

// Returns the reply, or nothing if the request was refused. `next` runs before the page is drawn.
async function act(body, next) {
  if (state.busy) return notify("Still working on the last one. Try again in a moment.", "working");
  if ($("dialog").open && $("dialog").dataset.outdated) {
    return notify("The project changed meanwhile. Cancel, and look at it again.", "failed");
  }
  state.busy = true;
  state.actions += 1;
  document.body.ariaBusy = "true";
  notify(
    state.seat.signs && !body.numbers
      ? "Signing. Your terminal or your key may ask for you."
      : "Working…",
    "working",
  );
  try {
    const reply = await request("/act", versions(), { ...body, version: state.view.version });
    if (reply.view) next?.(reply.view, reply);
    receive(reply, Boolean(reply.said));
    notify(reply.said ?? "");
    return reply;
  } catch (error) {
    notify(explain(error), "failed");
  } finally {
    state.busy = false;
    document.body.ariaBusy = "false";
  }
}

async function follow() {
  const actions = state.actions;
  try {
    const reply =
      state.busy || (document.hidden && state.view) ? null : await request("/view", versions());
    if (reply && actions === state.actions) receive(reply, false);
  } catch (error) {
    fill($("behind"), coded(explain(error)));
  }
  setTimeout(follow, POLL_MS);
}

async function start() {
  if (STORED) return receive(STORED, false);
  const code = location.hash.slice(1);
  history.replaceState(null, "", "/");
  try {
    if (code) localStorage.setItem("token", (await request("/enter", {}, {}, code)).token);
  } catch (error) {
    const known = await request("/view", {}).catch(() => null); // by this same browser
    if (!known) return fill($("behind"), coded(explain(error)));
  }
  follow();
}
