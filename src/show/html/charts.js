// The buttons, the legend, the pointer and the keys of each figure.

const charts = [];
const hidden = new Set();

const keyOf = ({ system, group }) => (group === null ? `system ${system}` : `group ${group}`);
const isHidden = (series) => hidden.has(keyOf(series)) || hidden.has(`system ${series.system}`);

function showHidden(chart) {
  for (const part of chart.svg.querySelectorAll("[data-series]")) {
    part.style.display = isHidden(chart.series[part.dataset.series]) ? "none" : "";
  }
  for (const entry of chart.svg.closest("figure").querySelectorAll("[data-legend]")) {
    const isOff = isHidden(chart.series[entry.dataset.legend]);
    entry.style.opacity = isOff ? 0.3 : "";
    if (entry.matches("button")) entry.ariaPressed = !isOff;
  }
}

function toggle(series) {
  if (!hidden.delete(keyOf(series))) hidden.add(keyOf(series));
  hideReadout();
  charts.forEach(showHidden);
}

// As it is shown, but with its own legend, and always on white.
async function save(figure, type) {
  hideReadout();
  const svg = figure.querySelector(".view:not([hidden]) svg").cloneNode(true);
  if (svg.dataset.uncropped) {
    const uncropped = JSON.parse(svg.dataset.uncropped);
    for (const name in uncropped) svg.setAttribute(name, uncropped[name]);
  }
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
  Object.assign(document.createElement("a"), { href: url, download: `${figure.dataset.file}.${type}` }).click();
}

const addElement = (parent, name, properties) => parent.appendChild(Object.assign(document.createElement(name), properties));

function addButton(bar, textContent, ariaLabel, action) {
  addElement(bar, "button", { type: "button", textContent, ariaLabel, title: ariaLabel }).addEventListener("click", action);
}

// Buttons and keys have no pointer to zoom at, so they bring a curve to the middle. Zooming out of the usual view shows the whole curves.
function zoomAtCurve(chart, ratio, place) {
  const { zoom, views } = chart;
  hideReadout();
  const other = ratio === 0 ? views[0] : zoom.factor === 1 && ratio < 1 ? views.at(-1) : chart;
  if (other !== chart) {
    const hadFocus = document.activeElement === chart.svg;
    for (const view of views) view.svg.parentNode.hidden = view !== other;
    if (hadFocus) other.svg.focus();
    for (const view of views) view.zoom.zoomBy(0);
    return;
  }
  const middle = zoom.unzoomed(zoom.middle());
  const readings = chart.series.filter((series) => !isHidden(series)).flatMap((series) => series.readings);
  const nearest = () => readings.sort((a, b) => gap(a.place, middle) - gap(b.place, middle))[0]?.place;
  place ??= nearestOnCurves(chart, middle)?.place ?? nearest() ?? middle;
  zoom.zoomBy(ratio);
  zoom.put(place, zoom.middle());
}

function followPointer(chart) {
  const { svg, zoom } = chart;
  const pressed = new Map();
  const spotOf = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    return [x, y];
  };
  const read = (event) => {
    const reading = readingAt(chart, spotOf(event));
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
    zoom.zoomBy(2, spotOf(event));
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
  // `next` picks the reading that follows on the same series.
  const step = (down, next) => {
    const visible = chart.series.filter((other) => !isHidden(other) && other.readings.length);
    if (!visible.length) return;
    if (!visible.includes(series) || down) {
      series = visible.at(visible.includes(series) ? (visible.indexOf(series) + down) % visible.length : 0);
      reading = series.readings.find(({ title }) => title === series.marks[0]?.[1]) ?? series.readings[0];
    } else {
      reading = next(series.readings, series.readings.indexOf(reading)) ?? reading;
    }
    if (!zoom.isInside(zoom.shown(reading.place))) zoom.put(reading.place, zoom.middle());
    showReadout(chart, reading);
  };
  const nextMark = (readings, index) => [...readings.slice(index + 1), ...readings].find(({ title }) => title);
  svg.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    const ratio = { "+": 2, "=": 2, "-": 0.5, 0: 0 }[event.key];
    if (event.key === "Escape") hideReadout();
    if (event.key === "Enter") step(0, nextMark);
    if (!arrow && ratio === undefined) return;
    event.preventDefault();
    if (!arrow) return zoomAtCurve(chart, ratio, tip.hidden ? null : reading?.place);
    if (!event.shiftKey) return step(arrow[1], (readings, index) => readings[index + arrow[0]]);
    zoom.put(zoom.unzoomed(zoom.middle().map((at, axis) => at + 40 * arrow[axis])), zoom.middle());
    hideReadout();
  });
  svg.addEventListener("blur", hideReadout);
}

function setUpChart(view, views) {
  const svg = view.querySelector("svg");
  const hints = JSON.parse(view.dataset.hints);
  const chart = { ...hints, svg, views, zoom: new Zoom(svg, hints), dot: addShape(svg, "circle", { class: "dot", fill: "#1a1a1a" }) };
  for (const series of chart.series) series.readings = readingsOf(series);
  Object.assign(svg, { tabIndex: 0, role: "group", ariaLabel: view.parentNode.ariaLabel });
  // The drawing's own legend is too small to tap, so it is cropped away, and shows only in a saved picture.
  svg.dataset.uncropped = JSON.stringify({ viewBox: svg.getAttribute("viewBox"), height: svg.getAttribute("height") });
  svg.viewBox.baseVal.height = hints.height;
  svg.setAttribute("height", `${hints.height}pt`);
  followPointer(chart);
  followKeys(chart);
  charts.push(chart);
  views.push(chart);
}

// A legend of buttons, from the samples and the texts of the drawing's own.
function addLegend(figure, chart) {
  const legend = addElement(figure, "div", { className: "entries" });
  for (const part of chart.svg.querySelectorAll(".legend")) {
    const series = chart.series[part.dataset.legend];
    let [shapes, last] = [[], null];
    for (const item of part.children) {
      if (item.matches("path")) {
        shapes.push(item.cloneNode());
      } else if (!shapes.length && last) {
        if (!series) last.append(` ${item.textContent}`);
      } else {
        last = addElement(legend, series ? "button" : "span", series ? { type: "button" } : {});
        const [x, y] = ["x", "y"].map((axis) => Number(item.getAttribute(axis)));
        addShape(last, "svg", { viewBox: `${x - 24} ${y - 9} 21 12`, "aria-hidden": true }).append(...shapes.splice(0));
        last.append(series?.name ?? item.textContent);
        if (series) last.dataset.legend = part.dataset.legend;
        if (series) last.addEventListener("click", () => toggle(series));
      }
    }
  }
}

function setUpFigure(figure) {
  const views = [];
  for (const view of figure.querySelectorAll("[data-hints]")) setUpChart(view, views);
  if (views.length) addLegend(figure, views[0]);
  const bar = addElement(figure, "div", { className: "tools" });
  if (views.length) {
    views.forEach(showHidden);
    for (const [text, label, ratio] of [["+", "Zoom in", 2], ["−", "Zoom out", 0.5], ["Reset", "Reset the zoom", 0]]) {
      addButton(bar, text, label, () => zoomAtCurve(views.find(({ svg }) => !svg.parentNode.hidden), ratio));
    }
  }
  for (const type of ["svg", "png"]) {
    addButton(bar, type.toUpperCase(), `Save as ${type.toUpperCase()}`, () => save(figure, type));
  }
}

// A folded figure is set up when it is first unfolded, so that a page of many opens at once.
for (const figure of document.querySelectorAll("figure")) {
  const folded = figure.closest("details:not([open])");
  if (folded) folded.addEventListener("toggle", () => setUpFigure(figure), { once: true });
  else setUpFigure(figure);
}
