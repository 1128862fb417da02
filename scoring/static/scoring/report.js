// Sorts, searches and pages the report's tables, and opens an examinee's account.
// Every word and number is written by the server (scoring/reports); this only puts them in place.
"use strict";
(() => {
  const BLANK = -1;
  const collator = new Intl.Collator(undefined, { numeric: true });
  const folded = (text) => text.normalize("NFKC").toLowerCase();
  const textAt = ([choices, codes], row) => choices[codes[row]] ?? "";
  const fill = (pattern, fields, row) =>
    pattern.replace(/%(?:\((\w+)\)s|%)/g, (_, name) => (name ? textAt(fields[name], row) : "%"));

  function element(tag, properties, ...children) {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children);
    return node;
  }

  function account(template, { fields, accounts }, row) {
    const line = (label, points) =>
      element("tr", {}, element("th", { scope: "row" }, label), element("td", { className: "em-number" }, points));
    const lines = (parts) =>
      parts
        .filter(([label]) => textAt(label, row))
        .map(([label, points]) => line(fill(textAt(label, row), fields, row), textAt(fields[points], row)));
    const corrections = [];
    for (let n = accounts.starts[row]; n < accounts.starts[row + 1]; n++) {
      const own = accounts.correctionFields;
      corrections.push(line(fill(textAt(accounts.corrections, n), own, n), textAt(own.points, n)));
    }
    const notes = accounts.notes.map((note) => fill(textAt(note, row), fields, row)).filter(Boolean);
    const node = template.content.cloneNode(true);
    node.querySelector(".em-headline").append(fill(textAt(accounts.headline, row), fields, row));
    node.querySelector("tbody").append(...lines(accounts.opening), ...corrections, ...lines(accounts.closing));
    node.querySelector(".em-notes").append(...notes.map((note) => element("p", {}, note)));
    return node;
  }

  // Each row's place in a column's order. The codes of numbers are in order already.
  function ranks(column, [choices, codes]) {
    if (column.numeric) return codes;
    const places = [];
    [...choices.keys()]
      .sort((a, b) => collator.compare(choices[a], choices[b]))
      .forEach((code, place) => (places[code] = place));
    return codes.map((code) => places[code] ?? BLANK);
  }

  function enhance(root) {
    const data = JSON.parse(root.querySelector("script").textContent);
    const { fields, columns, pageRows } = data;
    const body = root.querySelector("tbody");
    const headings = [...root.querySelectorAll("thead th")];
    const search = root.querySelector("input");
    const status = root.querySelector("[role=status]");
    const steps = [...root.querySelectorAll("[data-step]")];
    const sorted = [...fields[columns[0].field][1].keys()];
    let shown = sorted;
    let first = 0;
    let searchable;

    function tableRow(row) {
      const [name, ...cells] = columns.map(({ field, pattern, numeric }, n) => {
        const text = textAt(fields[field], row);
        const className = `em-field-${field}${numeric ? " em-number" : ""}`;
        const content = text && pattern ? fill(pattern, fields, row) : text;
        return element(n ? "td" : "th", n ? { className } : { scope: "row" }, content);
      });
      const node = element("tr", {}, name, ...cells);
      const end = data.link && textAt(fields.link, row);
      if (end) name.replaceChildren(element("a", { href: data.link + end }, name.textContent));
      if (!data.accounts) return node;
      const button = element("button", { type: "button", ariaExpanded: "false" }, name.textContent);
      name.replaceChildren(button);
      node.className = "em-opens";
      node.addEventListener("click", () => {
        const opening = button.ariaExpanded === "false";
        button.ariaExpanded = String(opening);
        if (!opening) return node.nextSibling.remove();
        const content = account(root.querySelector("template"), data, row);
        node.after(element("tr", { className: "em-opened" }, element("td", { colSpan: columns.length }, content)));
      });
      return node;
    }

    function draw() {
      const last = Math.min(first + pageRows, shown.length);
      body.replaceChildren(...shown.slice(first, last).map(tableRow));
      if (!status) return;
      const counts = { first: first + 1, last, total: shown.length };
      status.textContent = shown.length
        ? status.dataset.range.replace(/{(\w+)}/g, (_, name) => counts[name].toLocaleString("en"))
        : status.dataset.empty;
      steps[0].disabled = first === 0;
      steps[1].disabled = last === shown.length;
    }

    function filter() {
      const wanted = folded(search?.value ?? "").trim();
      if (wanted) {
        const texts = columns.filter((column) => !column.numeric).map((column) => fields[column.field]);
        searchable ??= Array.from(sorted.keys(), (row) => folded(texts.map((each) => textAt(each, row)).join("\n")));
      }
      shown = wanted ? sorted.filter((row) => searchable[row].includes(wanted)) : sorted;
      first = 0;
      draw();
    }

    function sortBy(column, heading) {
      const rising = heading.ariaSort !== "ascending";
      const rank = ranks(column, fields[column.field]);
      const blank = (row) => rank[row] === BLANK;
      sorted.sort((a, b) => blank(a) - blank(b) || (rising ? rank[a] - rank[b] : rank[b] - rank[a]) || a - b);
      headings.forEach((each) => each.removeAttribute("aria-sort"));
      heading.ariaSort = rising ? "ascending" : "descending";
      filter();
    }

    headings.forEach((heading, n) => {
      const button = element("button", { type: "button" }, heading.textContent);
      button.addEventListener("click", () => sortBy(columns[n], heading));
      heading.replaceChildren(button);
    });
    search?.addEventListener("input", filter);
    for (const step of steps) {
      step.addEventListener("click", () => {
        first += step.dataset.step * pageRows;
        draw();
      });
    }
    root.querySelectorAll("[hidden]").forEach((tools) => (tools.hidden = false));
    sortBy(columns[0], headings[0]); // The server's order has "10" before "2".
  }

  // In report.html the style sheet shows one chapter at a time. This lights its link.
  function markChapter() {
    const chapter = document.querySelector(":target")?.closest(".em-chapter") ?? document.querySelector(".em-chapter");
    for (const link of document.querySelectorAll("nav a[href^='#chapter-']")) {
      link.ariaCurrent = link.hash === `#${chapter.id}` ? "page" : null;
    }
  }

  function start() {
    document.querySelectorAll(".em-listing").forEach(enhance);
    for (const event of ["load", "hashchange"]) addEventListener(event, markChapter);
  }
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
