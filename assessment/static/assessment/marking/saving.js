// Sending the form's input: drafts, submit, skip and pass on, and the choice between two versions.
import { autosave, canonical, renewToken } from "../autosave.js";
import { warn } from "./screen.js";

// A small POST. Returns its JSON, or null if it did not get through.
export async function post(address, fields) {
  const send = () => {
    const csrfmiddlewaretoken = document.querySelector("[name=csrfmiddlewaretoken]").value;
    const body = new URLSearchParams({ ...fields, csrfmiddlewaretoken });
    return fetch(address, { method: "POST", body, redirect: "manual" });
  };
  try {
    const response = await send();
    return await (response.status === 403 && (await renewToken()) ? await send() : response).json();
  } catch {
    return null;
  }
}

// Shows two states side by side, and gives the one that the rater takes.
function choose(sheet, versions, source) {
  const dialog = document.getElementById("conflict");
  const body = dialog.querySelector("tbody");
  const heading = dialog.querySelector("[data-here]");
  heading.textContent = heading.dataset[source];
  body.replaceChildren();
  for (const { key, name } of [...sheet.rows, { key: "", name: sheet.form.dataset.overall }]) {
    const cells = [versions.theirs, versions.mine].map(({ marks, comments }) =>
      [key && (marks[key] ?? "–"), comments[key]].filter(Boolean).join("\n"),
    );
    const line = body.insertRow();
    line.append(Object.assign(document.createElement("th"), { scope: "row", textContent: name }));
    for (const text of cells) line.insertCell().textContent = text;
    line.classList.toggle("differs", cells[0] !== cells[1]);
  }
  for (const other of document.querySelectorAll("dialog[open]")) other.close();
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => dialog.open || dialog.showModal();
    dialog.onclick = ({ target, detail }) => {
      if (!target.dataset.choose || detail > 1) return;
      dialog.onclose = null;
      dialog.close();
      resolve(versions[target.dataset.choose]);
    };
  });
}

export function startSaving(sheet) {
  const words = sheet.form.dataset;
  const tab = Math.random().toString(36).slice(2);
  const setAside = JSON.parse(document.getElementById("set-aside").textContent);
  let choices = Promise.resolve();
  let busy = false;
  let leaving = false;

  // The server lets go of a version only once it has the one that was chosen.
  async function settle(versions, source, adopt) {
    if (!(await adopt(await choose(sheet, versions, source)))) return;
    const seen = Object.values(versions).map(canonical);
    for (const [name, state] of Object.entries(setAside)) {
      if (!seen.includes(canonical(state))) continue;
      delete setAside[name];
      await post(words.chosenUrl, { tab: name });
    }
  }

  function adoptSetAside(state) {
    sheet.write(state);
    saver.changed();
    return saver.flush();
  }

  const saver = autosave({
    status: document.querySelector("[data-autosave]"),
    url: `${words.draft}?tab=${tab}`,
    key: words.name,
    version: Number(words.version),
    read: () => sheet.read(),
    write: (state) => sheet.write(state),
    onConflict(versions) {
      setAside[tab] = versions.mine;
      choices = choices.then(() => settle(versions, "here", saver.resolve));
    },
    onSaved({ next, error }) {
      if (error) warn(error);
      if (!next) return;
      leaving = true;
      saver.stop();
      location.assign(next);
    },
  });
  sheet.onChange = saver.changed;

  // After autosave has looked for a copy on this device, which may be one of these.
  queueMicrotask(() => {
    for (const [name, mine] of Object.entries(setAside).filter(([name]) => name !== tab)) {
      choices = choices.then(() => name in setAside && settle({ mine, theirs: sheet.read() }, "earlier", adoptSetAside));
    }
  });

  document.addEventListener("click", async ({ target, detail }) => {
    const { submit, act } = target.closest("button")?.dataset ?? {};
    // The second half of a double click may land on the next script's page.
    if (!(submit || act) || busy || detail > 1) return;
    warn("");
    if (submit && !sheet.isComplete()) return;
    const focused = document.activeElement;
    // Input made while the request is out would be left behind.
    busy = sheet.form.inert = true;
    const extra = { stamp: words.stamp, note: submit ? "" : document.getElementById("note").value };
    if (!(await saver.act(`${submit ?? act}?tab=${tab}`, extra))) warn(words.failed);
    busy = sheet.form.inert = leaving;
    if (!leaving) focused.focus();
  });
  // Save before following these, or the browser would ask whether to leave unsaved work.
  for (const link of document.querySelectorAll("a[data-key]")) {
    link.addEventListener("click", async (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      await saver.flush();
      if (!document.querySelector("dialog[open]")) location.assign(link.href);
    });
  }
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}
