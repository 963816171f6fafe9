// Sorts, filters and searches the class's tables. Everything else on the page works without it.
const controls = document.getElementById("controls");
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function filter() {
  const words = fold(controls.search.value).split(/\s+/);
  const wanted = controls.kind.value;
  let shown = 0;
  for (const row of document.querySelectorAll("#ranking tbody tr")) {
    const kinds = row.dataset.kinds.split(" ").filter(Boolean);
    const fits = { all: true, flagged: kinds.length > 0, clear: kinds.length === 0 }[wanted] ?? kinds.includes(wanted);
    // The student's own section has their authors, commits, stories and every flag.
    row.text ??= fold(document.getElementById(row.dataset.student).textContent);
    row.hidden = !fits || !words.every((word) => row.text.includes(word));
    document.getElementById("counts-" + row.dataset.student).hidden = row.hidden;
    shown += !row.hidden;
  }
  controls.shown.value = shown;
  document.getElementById("no-match").hidden = shown > 0;
}

function sort(head) {
  const table = head.closest("table");
  const byName = head.cellIndex === 0;
  const order = head.getAttribute("aria-sort");
  const ascending = order ? order === "descending" : byName || "lowFirst" in head.dataset;
  const compare = byName
    ? (a, b) => a.textContent.localeCompare(b.textContent, document.documentElement.lang, { numeric: true })
    : (a, b) => (a.dataset.value ?? -1) - (b.dataset.value ?? -1);
  const rows = [...table.tBodies[0].rows];
  rows.sort((a, b) => (ascending ? 1 : -1) * compare(a.cells[head.cellIndex], b.cells[head.cellIndex]));
  table.tBodies[0].append(...rows);
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", ascending ? "ascending" : "descending");
}

document.body.classList.add("scripted");
for (const button of document.querySelectorAll(".print")) {
  button.addEventListener("click", () => print());
}
for (const button of document.querySelectorAll("thead button")) {
  button.addEventListener("click", () => sort(button.closest("th")));
}
if (controls) {
  controls.addEventListener("input", filter);
  controls.addEventListener("submit", (event) => event.preventDefault());
}
