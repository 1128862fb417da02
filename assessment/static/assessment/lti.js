// LTI's pages: returning to the LMS, and copying values for it.

document.querySelector("form[data-submits]")?.submit();

document.querySelector("[data-closes]")?.addEventListener("click", () => {
  (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
});

for (const button of document.querySelectorAll("[data-copies]")) {
  button.addEventListener("click", async () => {
    const value = button.previousElementSibling;
    // It stays selected for copying by hand, where the browser refuses the clipboard.
    getSelection().selectAllChildren(value);
    const copying = navigator.clipboard?.writeText(value.textContent);
    if (await copying?.then(() => true, () => false)) button.textContent = button.dataset.done;
  });
}
