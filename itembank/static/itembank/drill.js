// Answering from the keyboard: a digit chooses, and Enter checks or goes on.
const form = document.querySelector("#answer, #onward");

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  // A key that is still held from the page before must not rush through this one.
  if (event.repeat && event.key === "Enter") return event.preventDefault();
  if (event.target.matches("[type=text], select, textarea")) return;
  if (/^[1-9]$/.test(event.key) && !event.repeat) {
    const option = form.querySelector(`[name=option][value="${event.key}"]`);
    option?.focus();
    option?.click();
  } else if (event.key === "Enter" && !event.target.closest("a, button, summary, audio, video")) {
    event.preventDefault();
    form.requestSubmit();
  }
});

// Back may bring a question out of the browser's memory although it has been answered since.
addEventListener("pageshow", (event) => event.persisted && location.reload());
