// Choosing a level by typing its points. "1" may be the start of "10" or "1.5", so a mark that
// could go on is taken at once, and the move to the next criterion waits for a pause or another key.
import { say, showPane } from "./screen.js";

const PAUSE = 1000;

export function digitReader(sheet) {
  let entry = null; // { row, typed, before, failed }: the number that is being typed.
  let last = null; // The one before, which a late decimal sign takes up again.
  let movedAt = 0;
  let timer = null;
  const isLevel = ({ row, typed }) => row.radios.some((radio) => radio.value === typed);
  const leadsOn = (row, typed) => row.radios.some((radio) => radio.value.startsWith(typed));

  function refuse() {
    const words = `${sheet.form.dataset.noLevel} ${entry.typed}`;
    entry.failed = true;
    entry.row.set(entry.before);
    entry.row.fault(words);
    say(words);
  }

  // The number is over. Unless `stay`, a good one moves the rater on.
  function end({ stay = false } = {}) {
    clearTimeout(timer);
    const good = entry && !entry.failed && isLevel(entry);
    if (entry && !good) refuse();
    [last, entry] = [good ? entry : null, null];
    if (!good || stay) return;
    movedAt = performance.now();
    sheet.moveOn();
  }

  // Returns false if the key is left for a typed mark's field, which now has the focus.
  function type(key) {
    const isSign = key === ".";
    if (entry && !entry.failed && !isSign && isLevel(entry) && !leadsOn(entry.row, entry.typed + key)) end();
    if (!entry && isSign && last) entry = last;
    if (!entry) {
      const row = sheet.current;
      if (!row) return true;
      showPane("marks");
      sheet.goTo(row);
      if (row.field) return false;
      entry = { row, typed: isSign ? "0" : "", before: row.typed };
    }
    const { row } = entry;
    entry.typed += key;
    clearTimeout(timer);
    timer = setTimeout(end, PAUSE);
    if (entry.failed || !leadsOn(row, entry.typed)) refuse();
    else if (isLevel(entry)) row.set(entry.typed);
    sheet.goTo(row);
    const longer = row.radios.some(({ value }) => value !== entry.typed && value.startsWith(entry.typed));
    if (!entry.failed && !longer) end();
    return true;
  }

  // Another key, or a click. Returns whether a number has only just moved the rater on.
  function interrupt() {
    const justMoved = !entry && last !== null && performance.now() - movedAt < PAUSE;
    end({ stay: true });
    last = null;
    return justMoved;
  }

  for (const kind of ["pointerdown", "input"]) addEventListener(kind, interrupt, true);
  return { type, interrupt, takesSign: () => last !== null };
}
