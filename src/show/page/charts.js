// The buttons, the legend, the pointer and the keys of each figure.

const charts = [];
const hidden = new Set();

const keyOf = ({ system, group }) => (group === null ? `system ${system}` : `group ${group}`);
const isHidden = (series) => hidden.has(keyOf(series)) || hidden.has(`system ${series.system}`);

function toggle(series) {
  if (!hidden.delete(keyOf(series))) hidden.add(keyOf(series));
  hideReadout();
  for (const chart of charts) {
    for (const part of chart.svg.querySelectorAll("[data-series]")) {
      part.style.display = isHidden(chart.series[part.dataset.series]) ? "none" : "";
    }
    for (const entry of chart.svg.querySelectorAll("[data-legend]")) {
      const isOff = isHidden(chart.series[entry.dataset.legend]);
      entry.style.opacity = isOff ? 0.3 : "";
      entry.ariaPressed = !isOff;
    }
  }
}

// As it is shown, but always on white.
async function save(figure, type) {
  hideReadout();
  const svg = figure.querySelector("svg");
  let url = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
  if (type === "png") {
    const image = Object.assign(new Image(), { src: url });
    await image.decode();
    const pixels = (points) => Math.round((points * 300) / 72);
    const { width, height } = svg.viewBox.baseVal;
    const canvas = Object.assign(document.createElement("canvas"), { width: pixels(width), height: pixels(height) });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    url = canvas.toDataURL();
  }
  Object.assign(document.createElement("a"), { href: url, download: `${figure.dataset.name}.${type}` }).click();
}

function addButton(bar, textContent, ariaLabel, action) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent, ariaLabel, title: ariaLabel });
  bar.appendChild(button).addEventListener("click", action);
}

function followPointer(chart) {
  const { svg, zoom } = chart;
  const pressed = new Map();
  const spotOf = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    return [x, y];
  };
  const read = (event) => {
    const reading = event.target.closest(".legend") ? null : readingAt(chart, spotOf(event));
    if (reading && zoom.isInside(zoom.shown(reading.place))) showReadout(chart, reading);
    else hideReadout();
  };
  svg.addEventListener("pointerdown", (event) => {
    pressed.set(event.pointerId, spotOf(event));
    read(event);
  });
  svg.addEventListener("pointermove", (event) => {
    const [before, now] = [pressed.get(event.pointerId), spotOf(event)];
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (before) pressed.set(event.pointerId, now);
    if (!before || (!other && zoom.factor === 1)) return read(event);
    hideReadout();
    if (other) zoom.zoomBy(gap(now, other) / gap(before, other) || 1, other);
    else zoom.put(zoom.unzoomed(before), now);
  });
  for (const type of ["pointerup", "pointercancel", "pointerleave"]) {
    svg.addEventListener(type, (event) => {
      pressed.delete(event.pointerId);
      if (type === "pointerleave" && event.pointerType === "mouse") hideReadout();
    });
  }
  svg.addEventListener("dblclick", (event) => {
    hideReadout();
    if (!event.target.closest(".legend")) zoom.zoomBy(2, spotOf(event));
  });
  svg.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    hideReadout();
    zoom.zoomBy(event.deltaY < 0 ? 1.25 : 0.8, spotOf(event));
  }, { passive: false });
}

function followKeys(chart) {
  const { svg, zoom } = chart;
  let [series, reading] = [null, null];
  const spot = () => (reading && !tip.hidden ? zoom.shown(reading.place) : zoom.middle());
  const step = ([across, down]) => {
    const visible = chart.series.filter((other) => !isHidden(other) && other.readings.length);
    if (!visible.length) return;
    if (!visible.includes(series) || down) {
      series = visible.at(visible.includes(series) ? (visible.indexOf(series) + down) % visible.length : 0);
      reading = series.readings.findLast(({ kind }) => kind && kind !== "EER") ?? series.readings[0];
    } else {
      reading = series.readings[series.readings.indexOf(reading) + across] ?? reading;
    }
    if (!zoom.isInside(zoom.shown(reading.place))) zoom.put(reading.place, zoom.middle());
    showReadout(chart, reading);
  };
  svg.addEventListener("keydown", (event) => {
    if (event.target !== svg || event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    const ratio = { "+": 2, "=": 2, "-": 0.5, 0: 0 }[event.key];
    if (event.key === "Escape") hideReadout();
    if (!arrow && ratio === undefined) return;
    event.preventDefault();
    if (arrow && !event.shiftKey) return step(arrow);
    if (arrow) zoom.put(zoom.unzoomed(zoom.middle().map((at, axis) => at + 40 * arrow[axis])), zoom.middle());
    else zoom.zoomBy(ratio, spot());
    hideReadout();
  });
  svg.addEventListener("blur", hideReadout);
}

function setUpChart(figure, bar) {
  const svg = figure.querySelector("svg");
  const hints = JSON.parse(figure.dataset.hints);
  const chart = { ...hints, svg, zoom: new Zoom(svg, hints), dot: addShape(svg, "circle", { class: "dot", fill: "#1a1a1a" }) };
  charts.push(chart);
  for (const series of chart.series) series.readings = readingsOf(series);
  Object.assign(svg, { tabIndex: 0, role: "group", ariaLabel: figure.ariaLabel });
  followPointer(chart);
  followKeys(chart);
  for (const entry of svg.querySelectorAll("[data-legend]")) {
    const series = chart.series[entry.dataset.legend];
    Object.assign(entry, { tabIndex: 0, role: "button", ariaPressed: true, ariaLabel: series.name });
    entry.addEventListener("click", () => toggle(series));
    entry.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      toggle(series);
    });
  }
  for (const [text, label, ratio] of [["+", "Zoom in", 2], ["−", "Zoom out", 0.5], ["Reset", "Reset the zoom", 0]]) {
    addButton(bar, text, label, () => chart.zoom.zoomBy(ratio));
  }
}

for (const figure of document.querySelectorAll("figure")) {
  const bar = figure.appendChild(Object.assign(document.createElement("div"), { className: "tools" }));
  if (figure.dataset.hints) setUpChart(figure, bar);
  for (const type of ["svg", "png"]) {
    addButton(bar, type.toUpperCase(), `Save as ${type.toUpperCase()}`, () => save(figure, type));
  }
}
