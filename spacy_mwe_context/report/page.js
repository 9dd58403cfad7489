"use strict";

// Only one page of rows is ever in the document, so the table stays quick at any length.
const PAGE_ROWS = 25;
const byId = (id) => document.getElementById(id);
const rows = JSON.parse(byId("rows").textContent);
const headers = [...document.querySelectorAll("#expressions th")];
const collator = new Intl.Collator();
const view = { key: "score", descending: true, page: 0, sorted: rows };

// Strings become text nodes, so nothing from the corpus is ever read as markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function evidenceRow(row) {
  const contexts = Object.entries(row.contexts).map(([name, pairs]) => {
    const items = pairs.map(([text, count]) =>
      element("li", "", text, element("span", "note", count.toLocaleString("en"))));
    return element("div", "", element("h3", "", name[0].toUpperCase() + name.slice(1)), element("ul", "", ...items));
  });
  const lines = row.lines.map(([before, words, after]) =>
    element("p", "", before, element("mark", "", words), after));
  const cell = element("td", "", element("div", "columns", ...contexts), element("h3", "", "Concordance"), ...lines);
  cell.colSpan = headers.length;
  return element("tr", "evidence", cell);
}

function expressionRow(row) {
  const button = element("button", "", row.expression);
  button.setAttribute("aria-expanded", false);
  const line = element(
    "tr", "expression",
    element("td", "", button),
    element("td", "number", row.score.toFixed(3)),
    element("td", "number", row.count.toLocaleString("en")),
    element("td", "", row.kind),
    element("td", "", row.known ? "known" : "new"),
  );
  line.addEventListener("click", () => {
    const wasOpen = button.getAttribute("aria-expanded") === "true";
    button.setAttribute("aria-expanded", !wasOpen);
    if (wasOpen) line.nextElementSibling.remove();
    else line.after(evidenceRow(row));
  });
  return line;
}

function searchable(text) {
  return text.toLowerCase().replaceAll("-", " ").replaceAll("’", "'").trim();
}

function show(page) {
  const [search, kind, known] = [searchable(byId("search").value), byId("kind").value, byId("known").value];
  const least = Number(byId("least").value);
  const matching = view.sorted.filter((row) =>
    row.searchable.includes(search) && row.count >= least
    && (!kind || row.kind === kind) && (!known || String(row.known) === known));
  const start = page * PAGE_ROWS;
  const shown = matching.slice(start, start + PAGE_ROWS);
  view.page = page;
  document.querySelector("#expressions tbody").replaceChildren(...shown.map(expressionRow));
  byId("shown").textContent = shown.length
    ? `${start + 1} to ${start + shown.length} of ${matching.length.toLocaleString("en")}`
    : "No expression matches.";
  byId("previous").disabled = page === 0;
  byId("next").disabled = start + PAGE_ROWS >= matching.length;
}

function sortBy(key, descending) {
  const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b);
  const sorted = [...rows].sort((a, b) => (descending ? -1 : 1) * compare(a[key], b[key]));
  Object.assign(view, { key, descending, sorted });
  for (const header of headers) {
    header.setAttribute("aria-sort", header.dataset.key !== key ? "none" : descending ? "descending" : "ascending");
  }
  show(0);
}

for (const row of rows) row.searchable = searchable(row.expression);
for (const kind of [...new Set(rows.map((row) => row.kind))].sort()) byId("kind").append(new Option(kind, kind));
for (const id of ["search", "kind", "known", "least"]) byId(id).addEventListener("input", () => show(0));
for (const header of headers) {
  const key = header.dataset.key;
  header.addEventListener("click", () =>
    sortBy(key, key === view.key ? !view.descending : header.classList.contains("number")));
}
byId("previous").addEventListener("click", () => show(view.page - 1));
byId("next").addEventListener("click", () => show(view.page + 1));
sortBy("score", true);
