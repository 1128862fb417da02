// Saves a form as it is filled in, and loses nothing to a dropped connection, an expired sign-in
// or a second tab.
//
//   {% include "assessment/autosave.html" %}     the status line; the page has a {% csrf_token %}
//
//   const saver = autosave({
//     status,      // that line's element: [data-autosave]
//     url, key,    // where to POST, and a name for this user and this row
//     version,     // of the server's state, which the form shows now
//     read,        // () => the form's state, as JSON
//     write,       // (state) => put a state in the form
//     onConflict,  // ({ mine, theirs }) => show both. Saving waits for saver.resolve(state).
//     onSaved,     // optional: (answer) => …
//     onRefused,   // optional: (answer) => …
//   });
//   saver.changed()       after each edit
//   await saver.flush()   saves now; true if the server has all of it
//   await saver.act(address, extra)   saves now through another address, such as a submit, with
//                         more fields in the body; false if the server was not reached
//   saver.version         the server's version
//   saver.stop()          the work was submitted another way: forget the copy, and save no more
//   await renewToken()    before a plain POST: mends the page's token fields; false if signed out
//
// The POST's body is {"version", "state"}. The server answers 200 {"version"}, 409 {"version",
// "state"} if its version is another, or 422 {"error"} with a sentence for the user. The address
// must be a 404 for any other user. Until then the state is also kept in localStorage, and a page
// that finds such a copy restores it, or reports a conflict if the server has moved on.

const PAUSE = 800;
const LONGEST_WAIT = 5000;
const RETRY = 3000;
const PATIENCE = 20000;
const KEEPALIVE_LENGTH = 20000;
const TOKEN = "[name=csrfmiddlewaretoken]";

// JSON with sorted keys, since a database may return them in any order.
export const canonical = (state) =>
  JSON.stringify(state, (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );

// Storage can be full or forbidden, and saving must go on without it.
export function stored(action) {
  try {
    return action(localStorage);
  } catch {
    return undefined;
  }
}

// Signing in again changes the token. Only the server can tell the new one: its cookie may be hidden.
export async function renewToken() {
  const response = await fetch(location.href, { redirect: "manual", cache: "no-store" });
  if (!response.ok) return false;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const token = page.querySelector(TOKEN)?.value;
  if (token) for (const field of document.querySelectorAll(TOKEN)) field.value = token;
  return Boolean(token);
}

const prefixOf = (key) => `evenmark.draft.${key}.`;

// The states that never reached the server, newest first, each with a way to forget it.
export function unsavedCopies(key) {
  const names = stored((s) => Object.keys(s).filter((name) => name.startsWith(prefixOf(key)))) ?? [];
  const copyIn = (name) => ({
    ...stored((s) => JSON.parse(s.getItem(name))),
    forget: () => stored((s) => s.removeItem(name)),
  });
  return names.map(copyIn).filter((copy) => copy.state !== undefined).sort((a, b) => b.at - a.at);
}

export function autosave({ status, url, key, version, read, write, onConflict, onSaved, onRefused }) {
  // Each tab has its own copy, so that one tab's save does not clear another's unsaved work.
  const slot = prefixOf(key) + Math.random().toString(36).slice(2);
  let saved = canonical(read());
  let unanswered = []; // States that were sent, and may have arrived although no answer came.
  let conflict = null;
  let stopped = false;
  let isKept = true; // An LMS's frame has no storage where third-party cookies are blocked.
  let timer = null;
  let waitingSince = null;
  let queue = Promise.resolve();
  const unsaved = () => !stopped && (conflict !== null || canonical(read()) !== saved);

  function show(state, words = status.dataset[state]) {
    const trouble = !["saving", "saved"].includes(state);
    // A screen reader hears of trouble and of its end, not of every save.
    const spoken = status.querySelector("[role=status]");
    if ((trouble || "trouble" in status.dataset) && spoken.textContent !== words) spoken.textContent = words;
    status.toggleAttribute("data-trouble", trouble);
    status.dataset.state = state;
    status.querySelector("[data-words]").textContent = words;
    status.querySelector("a").hidden = state !== "signedOut";
  }

  function keepCopy() {
    const copy = { version, state: conflict?.mine ?? read(), unanswered, at: Date.now() };
    isKept = stored((s) => {
      if (unsaved()) s.setItem(slot, JSON.stringify(copy));
      else s.removeItem(slot);
      return true;
    });
  }

  function schedule(delay) {
    clearTimeout(timer);
    timer = setTimeout(flush, delay);
  }

  function raise(mine, theirs, theirVersion) {
    conflict = { mine, theirs, version: theirVersion };
    keepCopy();
    show("conflict");
    onConflict({ mine, theirs });
  }

  function post(state, { address = url, extra } = {}) {
    const body = JSON.stringify({ ...extra, version, state: JSON.parse(state) });
    const token = document.querySelector(TOKEN).value;
    return fetch(address, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-CSRFToken": token },
      body,
      redirect: "manual",
      keepalive: body.length < KEEPALIVE_LENGTH,
      signal: AbortSignal.timeout(PATIENCE),
    });
  }

  // Returns what went wrong, if it is worth trying again.
  async function send(state, action) {
    if (!unanswered.includes(state)) unanswered = [...unanswered.slice(-4), state];
    keepCopy();
    let response = await post(state, action);
    if (response.status === 403 && (await renewToken())) response = await post(state, action);
    if (response.type === "opaqueredirect" || [401, 403, 404].includes(response.status)) return "signedOut";
    if (![200, 409, 422].includes(response.status)) return "offline";
    const answer = await response.json();
    if (stopped) return null;
    if (response.status === 422) {
      show("refused", answer.error);
      onRefused?.(answer);
    } else if (response.ok || unanswered.includes(canonical(answer.state))) {
      [version, saved, unanswered] = [answer.version, response.ok ? state : canonical(answer.state), []];
      keepCopy();
      if (response.ok) onSaved?.(answer);
      else if (unsaved() || action) return send(canonical(read()), action);
      show(unsaved() ? "saving" : "saved");
    } else {
      raise(read(), answer.state, answer.version);
    }
    return null;
  }

  async function attempt(action) {
    const trouble = await send(canonical(read()), action).catch(() => "offline");
    if (trouble) {
      show(trouble, status.dataset[isKept ? trouble : "unkept"]);
      schedule(RETRY * (1 + Math.random()));
    }
    return !trouble;
  }

  function act(address, extra) {
    queue = queue.then(() => stopped || conflict !== null || attempt({ address, extra }));
    return queue;
  }

  function flush() {
    clearTimeout(timer);
    waitingSince = null;
    queue = queue.then(async () => {
      if (stopped || conflict) return stopped;
      if (unsaved() || unanswered.length) {
        if (!(await attempt())) return false;
      } else if (status.dataset.state) show("saved");
      return !unsaved();
    });
    return queue;
  }

  function changed() {
    if (stopped) return;
    // Once in conflict, the form may show either state: what is typed there replaces only "mine".
    if (conflict && canonical(read()) !== canonical(conflict.theirs)) conflict.mine = read();
    keepCopy();
    if (conflict) return;
    if (!("trouble" in status.dataset)) show("saving");
    waitingSince ??= Date.now();
    schedule(Math.min(PAUSE, waitingSince + LONGEST_WAIT - Date.now()));
  }

  function resolve(state) {
    [version, saved, unanswered] = [conflict.version, canonical(conflict.theirs), []];
    conflict = null;
    write(state);
    keepCopy();
    return flush();
  }

  function stop() {
    stopped = true;
    keepCopy();
  }

  function restore() {
    for (const copy of unsavedCopies(key)) {
      copy.forget();
      if (canonical(copy.state) === saved) continue;
      const theirs = read();
      write(copy.state);
      if (copy.version === version || copy.unanswered.includes(saved)) return changed();
      return raise(copy.state, theirs, version);
    }
  }

  addEventListener("online", flush);
  addEventListener("focus", flush);
  document.addEventListener("visibilitychange", flush);
  addEventListener("beforeunload", (event) => unsaved() && event.preventDefault());
  // Later, so that the caller's callbacks can already use what this returns.
  queueMicrotask(restore);
  return { act, changed, flush, resolve, stop, get version() { return version; } };
}
