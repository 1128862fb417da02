// The scoring form. A practice script's comparison has the same screen, without the form.
import { setUpComments } from "./comments.js";
import { listenToKeys } from "./keys.js";
import { startSaving } from "./saving.js";
import { setUpScreen } from "./screen.js";
import { Sheet } from "./sheet.js";

const form = document.querySelector("#marks");
const sheet = form && new Sheet(form);
const editable = form && !("closed" in form.dataset);

setUpScreen();
listenToKeys(editable ? sheet : null);
if (editable) {
  setUpComments(sheet);
  // On a touch screen, focus would raise the keyboard over the script.
  if (!matchMedia("(pointer: coarse)").matches) sheet.goTo(sheet.rows.find((row) => row.mark === null) ?? sheet.rows[0]);
}
if (sheet) startSaving(sheet);
