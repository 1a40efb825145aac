"use strict";

// Sorting a table by a column, picking an operating point, and unfolding the page for print.

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.children) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const valueOf = (row) => {
    const cell = row.cells[heading.cellIndex];
    return "value" in cell.dataset ? Number(cell.dataset.value.replace("inf", "Infinity")) : cell.textContent;
  };
  const order = (a, b) => {
    if (typeof a === "string") return sign * a.localeCompare(b, undefined, { numeric: true });
    return Number.isNaN(a) - Number.isNaN(b) || sign * ((a > b) - (a < b));
  };
  body.append(...[...body.rows].sort((a, b) => order(valueOf(a), valueOf(b))));
}

for (const button of document.querySelectorAll("th button")) {
  button.parentNode.addEventListener("click", () => sortBy(button.parentNode));
}

// The keyboard can then scroll a table that is larger than its box.
const scrollBoxes = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    if (target.scrollWidth > target.clientWidth || target.scrollHeight > target.clientHeight) target.tabIndex = 0;
  }
});
for (const box of document.querySelectorAll(".scroll")) scrollBoxes.observe(box);

// A browser may restore the choice when the page is loaded again.
function showTarget() {
  const chosen = document.querySelector("[name=target]:checked");
  for (const table of document.querySelectorAll("[data-target]")) table.hidden = table.dataset.target !== chosen?.value;
}
addEventListener("change", showTarget);
addEventListener("pageshow", showTarget);

addEventListener("beforeprint", () => {
  for (const part of document.querySelectorAll("details")) part.open = true;
});
