// A new tab has none of the cookies of the LMS's frame, so a link that opens one takes a pass along.

{
  const settings = document.currentScript.dataset;

  // Without one, the tab says how to come back.
  async function fetchPass() {
    // Autosave renews the page's own token after a second launch.
    const token = document.querySelector("[name=csrfmiddlewaretoken]")?.value ?? settings.token;
    const body = new URLSearchParams({ csrfmiddlewaretoken: token });
    const response = await fetch(settings.pass, { method: "POST", body });
    return response.ok ? (await response.json()).pass : "";
  }

  async function openSignedIn(event) {
    const link = event.target.closest("a[href]");
    if (event.defaultPrevented || event.button > 1 || !link?.href.startsWith?.(`${location.origin}/`)) return;
    // Chromium fetches such a link without the frame's cookies. The server sends an attachment anyway.
    if (!link.download) link.removeAttribute("download");
    const isAsked = event.button === 1 || event.ctrlKey || event.metaKey || event.shiftKey;
    if (!(isAsked || link.target === "_blank" || link.download)) return;
    event.preventDefault();
    const form = Object.assign(document.createElement("form"), { method: "post", action: settings.tab, target: "_blank" });
    const fields = { pass: await fetchPass(), next: link.pathname + link.search + link.hash };
    for (const [name, value] of Object.entries(fields)) {
      form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    }
    document.body.append(form);
    form.submit();
    form.remove();
  }

  if (window !== window.top) for (const kind of ["click", "auxclick"]) addEventListener(kind, openSignedIn);
}
