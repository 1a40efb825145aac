"use strict";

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

for (const heading of document.querySelectorAll("th")) {
  heading.onclick = () => sortBy(heading);
  heading.onkeydown = (event) => event.key === "Enter" && sortBy(heading);
}

const tip = document.getElementById("tip");
const hidden = new Set();
const charts = [...document.querySelectorAll("[data-hints]")].map((figure) => ({
  svg: figure.firstChild,
  ...JSON.parse(figure.dataset.hints),
}));

function toggle(system) {
  if (!hidden.delete(system)) hidden.add(system);
  for (const chart of charts) {
    for (const part of chart.svg.querySelectorAll("[data-series], [data-legend]")) {
      part.classList.toggle("off", hidden.has(chart.systems[part.dataset.series ?? part.dataset.legend]));
    }
  }
}

function showNearest(chart, dot, event) {
  const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(chart.svg.getScreenCTM().inverse());
  let nearest = null;
  let reach = 25;
  for (const point of chart.points) {
    const distance = Math.hypot(point[1] - at.x, point[2] - at.y);
    if (distance < reach && !hidden.has(chart.systems[point[0]])) [nearest, reach] = [point, distance];
  }
  tip.hidden = !nearest;
  dot.setAttribute("r", nearest ? 2.2 : 0);
  if (!nearest) return;
  const [series, x, y, values] = nearest;
  dot.setAttribute("cx", x);
  dot.setAttribute("cy", y);
  tip.textContent = [chart.names[series], ...values.map((value, index) => `${chart.labels[index]}: ${value}`)].join("\n");
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight)}px`;
}

for (const chart of charts) {
  const dot = chart.svg.appendChild(document.createElementNS(chart.svg.namespaceURI, "circle"));
  dot.style.pointerEvents = "none";
  chart.svg.onpointermove = chart.svg.onpointerdown = (event) => showNearest(chart, dot, event);
  chart.svg.onpointerleave = () => {
    tip.hidden = true;
    dot.setAttribute("r", 0);
  };
  for (const entry of chart.svg.querySelectorAll("[data-legend]")) {
    entry.onclick = () => toggle(chart.systems[entry.dataset.legend]);
  }
}
