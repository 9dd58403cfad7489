// The reader's choices: 1 for accepted, 0 for rejected and null for taken back, by expression.

// A browser may forbid storage, or have no room left. The page then works until it is closed.
function recall(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(key));
  } catch {
    return null;
  }
}

function remember(storage, key, value) {
  try {
    window[storage].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

class Choices {
  constructor(corpus, rows) {
    this.key = `mwe-context choices ${corpus}`;
    this.kinds = new Map(rows.map((row) => [row.expression, row.kind]));
    this.given = rows.filter((row) => row.label !== null).map((row) => [row.expression, row.label]);
    this.made = new Map();
    this.areSaved = true;
    this.reload();
  }

  // Another tab may have saved choices too.
  reload() {
    if (this.areSaved) this.made = new Map(recall("localStorage", this.key) ?? this.made);
    this.labels = new Map([...this.given, ...this.made]);
  }

  of(row) {
    return this.labels.get(row.expression) ?? null;
  }

  set(row, label) {
    this.reload();
    this.made.set(row.expression, label);
    this.labels.set(row.expression, label);
    this.areSaved = remember("localStorage", this.key, [...this.made]);
  }

  count(label) {
    return [...this.labels.values()].filter((chosen) => chosen === label).length;
  }

  // As `extract` writes it: with a BOM for Excel, and no cell that could run as a formula.
  asCsv() {
    const cell = (text) => `"${(/^['\s]*[=+\-@]/.test(text) ? "'" : "") + text.replaceAll('"', '""')}"`;
    const lines = [...this.labels]
      .filter(([, label]) => label !== null)
      .map(([text, label]) => `${cell(text)},${this.kinds.get(text) ?? ""},${label}\r\n`);
    return new Blob(["\ufeffexpression,kind,label\r\n", ...lines], { type: "text/csv" });
  }
}
