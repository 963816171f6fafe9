// Sorts, filters and searches the class's tables. Everything else on the page works without it.
const controls = document.getElementById("controls");
const title = document.title;
// A search ignores accents, letter case and apostrophes of any kind.
const fold = (text) => text.normalize("NFD").replace(/[\p{M}'‘’ʼ`´′]/gu, "").toLowerCase();

function filter() {
  const words = fold(controls.search.value).split(/\s+/);
  const wanted = controls.kind.value;
  let shown = 0;
  for (const row of document.querySelectorAll("#ranking tbody tr")) {
    const kinds = row.dataset.kinds.split(" ").filter(Boolean);
    const fits = { all: true, flagged: kinds.length > 0, clear: kinds.length === 0 }[wanted] ?? kinds.includes(wanted);
    row.text ??= fold(row.dataset.search);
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

// A browser names a print after the title.
function retitle() {
  document.title = document.querySelector(":target")?.dataset.title ?? title;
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
for (const event of ["load", "hashchange"]) {
  addEventListener(event, retitle);
}
