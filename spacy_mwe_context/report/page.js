// The table of expressions. Only one page of rows is ever in the document, so it stays quick.

const PAGE_ROWS = 25;
const KEY_LABELS = new Map([["1", 1], ["0", 0], ["Delete", null], ["Backspace", null]]);
const KEY_STEPS = new Map([["ArrowDown", 1], ["ArrowUp", -1], ["1", 1], ["0", 1]]);
const CONTEXT_TITLES = { prefixes: "Before it", suffixes: "After it", circumfixes: "Around it" };

const byId = (id) => document.getElementById(id);
const counted = (number) => number.toLocaleString("en");
const { rows, corpus, leftOut } = JSON.parse(byId("data").textContent);
const body = document.querySelector("#expressions tbody");
const headers = [...document.querySelectorAll("#expressions th[data-key]")];
const filters = [...byId("filters").children];
const collator = new Intl.Collator();
const choices = new Choices(corpus, rows);
const viewKey = `mwe-context view ${corpus} ${location.pathname}`;
const view = recall("sessionStorage", viewKey) ?? { key: "score", descending: true, page: 0, filters: {} };
let matching = [];

// Strings become text nodes, so nothing from the corpus is ever read as markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function evidenceRow(row) {
  const facts = [`${row.kind}, ${row.known ? "known" : "new"}. Documents: ${counted(row.documents)}.`];
  if (row.acronym) facts.push(`Acronym: ${row.acronym}.`);
  if (row.variants.length) facts.push(`Written as: ${row.variants.join("; ")}.`);
  const lines = row.lines.map(([before, words, after], index) =>
    element("p", "", before, element("mark", "", words), after, " ", element("span", "note source", row.sources[index] ?? "")));
  const contexts = Object.entries(row.contexts).map(([name, pairs]) => {
    const items = pairs.map(([text, count]) => element("li", "", text, element("span", "note", counted(count))));
    return element("div", "", element("h3", "", `${CONTEXT_TITLES[name]} (${name})`), element("ul", "", ...items));
  });
  const cell = element(
    "td", "",
    element("p", "", facts.join(" ")),
    element("h3", "", "In the text"), ...lines,
    element("div", "columns", ...contexts),
    element("p", "note", "# stands for punctuation or a rare word."),
  );
  cell.colSpan = [...byId("expressions").rows[0].cells].filter((header) => header.offsetWidth).length;
  return element("tr", "evidence", cell);
}

function choiceButton(row, label, sign, verb) {
  const button = element("button", verb.toLowerCase(), sign);
  button.value = label;
  button.title = verb;
  button.setAttribute("aria-label", `${verb} ${row.expression}`);
  return button;
}

function expressionRow(row, position) {
  const opener = element("button", "opener", row.expression);
  opener.setAttribute("aria-expanded", false);
  const buttons = [choiceButton(row, 1, "✓", "Accept"), choiceButton(row, 0, "✗", "Reject")];
  const line = element(
    "tr", "expression",
    element("td", "", opener),
    element("td", "number", row.score.toFixed(row.score < 100 ? 3 : 0)),
    element("td", "number", counted(row.count)),
    element("td", "optional", row.kind),
    element("td", "optional", row.known ? "known" : "new"),
    element("td", "choice", ...buttons),
  );
  const showChoice = () => {
    line.dataset.label = choices.of(row);
    for (const button of buttons) button.setAttribute("aria-pressed", button.value === line.dataset.label);
  };
  const choose = (label) => {
    choices.set(row, label);
    showChoice();
    showTally();
  };
  line.addEventListener("click", ({ target }) => {
    if (buttons.includes(target)) choose(target.value === line.dataset.label ? null : Number(target.value));
    if (target.closest(".choice")) return;
    const wasOpen = opener.getAttribute("aria-expanded") === "true";
    opener.setAttribute("aria-expanded", !wasOpen);
    if (wasOpen) line.nextElementSibling.remove();
    else line.after(evidenceRow(row));
  });
  line.addEventListener("keydown", (event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || !(KEY_LABELS.has(key) || KEY_STEPS.has(key))) return;
    event.preventDefault();
    if (KEY_LABELS.has(key)) choose(KEY_LABELS.get(key));
    if (KEY_STEPS.has(key)) focusRow(position + KEY_STEPS.get(key));
  });
  showChoice();
  return line;
}

function focusRow(position) {
  if (position < 0 || position >= matching.length) return;
  const page = Math.floor(position / PAGE_ROWS);
  if (page !== view.page) turnTo(page);
  body.querySelectorAll(".opener")[position % PAGE_ROWS].focus();
}

function turnTo(page) {
  show(page);
  byId("expressions").scrollIntoView();
  body.querySelector(".opener").focus({ preventScroll: true });
}

function showTally() {
  const [accepted, rejected] = [choices.count(1), choices.count(0)];
  const where = choices.areSaved ? "This browser keeps them." : "This browser can't keep them, so download them before you leave.";
  byId("chosen").textContent = `${counted(accepted)} accepted, ${counted(rejected)} rejected. ${where}`;
  byId("download").disabled = accepted + rejected === 0;
}

function nothingFound() {
  if (!leftOut) return "No expression matches.";
  return `No expression on this page matches. The corpus has ${counted(leftOut)} more that the page `
    + 'leaves out. To look one up, run: mwe-context explain STATS "your expression"';
}

function show(page) {
  view.page = Math.max(0, Math.min(page, Math.ceil(matching.length / PAGE_ROWS) - 1));
  const start = view.page * PAGE_ROWS;
  const shown = matching.slice(start, start + PAGE_ROWS);
  body.replaceChildren(...shown.map((row, index) => expressionRow(row, start + index)));
  byId("shown").textContent = shown.length
    ? `${start + 1} to ${start + shown.length} of ${counted(matching.length)}`
    : nothingFound();
  byId("previous").disabled = view.page === 0;
  byId("next").disabled = start + PAGE_ROWS >= matching.length;
  showTally();
  remember("sessionStorage", viewKey, view);
}

function select(page) {
  view.filters = Object.fromEntries(filters.map((filter) => [filter.id, filter.value]));
  const { kind, known, choice, least } = view.filters;
  const allows = (wanted, value) => !wanted || String(value) === wanted;
  const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b);
  matching = search(rows, view.filters.search)
    .filter((row) => allows(kind, row.kind) && allows(known, row.known) && allows(choice, choices.of(row)))
    .filter((row) => row.count >= Number(least))
    .sort((a, b) => (view.descending ? -1 : 1) * compare(a[view.key], b[view.key]));
  for (const header of headers) {
    const direction = view.descending ? "descending" : "ascending";
    header.setAttribute("aria-sort", header.dataset.key === view.key ? direction : "none");
  }
  show(page);
}

function download() {
  const link = element("a");
  link.href = URL.createObjectURL(choices.asCsv());
  link.download = "labels.csv";
  link.click();
}

function restore() {
  choices.reload();
  for (const filter of filters) filter.value = view.filters[filter.id] ?? "";
  select(view.page);
}

for (const kind of [...new Set(rows.map((row) => row.kind))].sort()) byId("kind").append(new Option(kind, kind));
for (const filter of filters) filter.addEventListener("input", () => select(0));
for (const header of headers) {
  header.addEventListener("click", () => {
    view.descending = header.dataset.key === view.key ? !view.descending : header.classList.contains("number");
    view.key = header.dataset.key;
    select(0);
  });
}
byId("previous").addEventListener("click", () => turnTo(view.page - 1));
byId("next").addEventListener("click", () => turnTo(view.page + 1));
byId("download").addEventListener("click", download);
window.addEventListener("pageshow", ({ persisted }) => persisted && restore());
window.addEventListener("storage", ({ key }) => key === choices.key && restore());
restore();
