// Finding rows by any of their spellings.

const LONGEST_ENDING = 3;
const SHORTEST_ROOT = 3;

function searchable(text) {
  return text.normalize("NFKC").toLowerCase().replaceAll("’", "'").replace(/[\s\p{Pd}]+/gu, " ").trim();
}

function spellingsOf(row) {
  row.spellings ??= [row.expression, ...row.variants, row.acronym ?? ""].map(searchable);
  return row.spellings;
}

function differInEndingOnly(a, b) {
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared += 1;
  return a === b || (shared >= SHORTEST_ROOT && Math.max(a.length, b.length) - shared <= LONGEST_ENDING);
}

// The variants are the forms that the corpus has. Any other form is found by its words' roots.
function search(rows, text) {
  const query = searchable(text);
  const exact = rows.filter((row) => spellingsOf(row).some((spelling) => spelling.includes(query)));
  if (exact.length) return exact;
  const wanted = query.split(" ");
  const hasAll = (words) => wanted.every((a) => words.some((b) => differInEndingOnly(a, b)));
  return rows.filter((row) => spellingsOf(row).some((spelling) => hasAll(spelling.split(" "))));
}
