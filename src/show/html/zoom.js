// Zooming into a chart. The frame stays, the curves move within it, and the ticks are made anew.
// A place is [x, y] in the unzoomed drawing.

const SVG = "http://www.w3.org/2000/svg";
const MOST_ZOOM = 32;
const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

function addShape(parent, name, attributes) {
  const shape = parent.appendChild(document.createElementNS(SVG, name));
  for (const [key, value] of Object.entries(attributes)) shape.setAttribute(key, value);
  return shape;
}

class Zoom {
  static count = 0;

  constructor(svg, { frame, axes }) {
    const [left, top, right, bottom] = frame;
    Object.assign(this, { svg, axes, low: [left, top], high: [right, bottom], factor: 1, corner: [left, top] });
    const id = `frame${Zoom.count++}`;
    addShape(addShape(svg, "clipPath", { id }), "rect", { x: left, y: top, width: right - left, height: bottom - top });
    this.clip = `url(#${id})`;
    this.ticks = document.createElementNS(SVG, "g");
    svg.querySelector(".ticks").after(this.ticks);
    this.paths = [...svg.querySelectorAll(".lines path, .markers path")].map((path) => ({
      path,
      places: [...path.getAttribute("d").matchAll(/(-?[\d.]+),(-?[\d.]+)/g)].map((pair) => [+pair[1], +pair[2]]),
      end: path.getAttribute("d").endsWith("Z") ? "Z" : "",
    }));
  }

  shown(place) {
    return place.map((at, axis) => this.low[axis] + (at - this.corner[axis]) * this.factor);
  }

  unzoomed(spot) {
    return spot.map((at, axis) => this.corner[axis] + (at - this.low[axis]) / this.factor);
  }

  isInside(spot) {
    return spot.every((at, axis) => this.low[axis] - 0.5 <= at && at <= this.high[axis] + 0.5);
  }

  middle() {
    return this.low.map((low, axis) => (low + this.high[axis]) / 2);
  }

  // The axis is given by its values at equal steps, from the left or the bottom.
  valueAt(axis, at) {
    const values = this.axes[axis].values;
    const share = (at - this.low[axis]) / (this.high[axis] - this.low[axis]);
    const step = (axis ? 1 - share : share) * (values.length - 1);
    const before = Math.max(0, Math.min(Math.floor(step), values.length - 2));
    return values[before] + (step - before) * (values[before + 1] - values[before]);
  }

  placeOf(axis, value) {
    const values = this.axes[axis].values;
    const after = Math.max(1, values.findIndex((other, step) => other >= value || step === values.length - 1));
    const share = (after - (values[after] - value) / (values[after] - values[after - 1])) / (values.length - 1);
    return this.low[axis] + (axis ? 1 - share : share) * (this.high[axis] - this.low[axis]);
  }

  // What is at `spot` stays there.
  zoomBy(ratio, spot = this.middle()) {
    const place = this.unzoomed(spot);
    this.factor = Math.max(1, Math.min(MOST_ZOOM, this.factor * ratio));
    this.put(place, spot);
  }

  put(place, spot) {
    this.corner = place.map((at, axis) => {
      const last = this.high[axis] - (this.high[axis] - this.low[axis]) / this.factor;
      return Math.max(this.low[axis], Math.min(last, at - (spot[axis] - this.low[axis]) / this.factor));
    });
    this.draw();
  }

  draw() {
    const isZoomed = this.factor > 1;
    for (const { path, places, end } of this.paths) {
      let spots = places.map((place) => this.shown(place));
      if (path.parentNode.matches(".markers")) {
        const centre = [0, 1].map((axis) => places.reduce((sum, place) => sum + place[axis], 0) / places.length);
        const moved = this.shown(centre);
        spots = places.map((place) => place.map((at, axis) => at - centre[axis] + moved[axis]));
      }
      path.setAttribute("d", `M${spots.map((spot) => spot.map((at) => at.toFixed(2))).join(" ")}${end}`);
      path.setAttribute("clip-path", isZoomed ? this.clip : "none");
    }
    this.svg.querySelector(".ticks").style.display = isZoomed ? "none" : "";
    this.svg.classList.toggle("zoomed", isZoomed);
    this.ticks.replaceChildren();
    if (isZoomed) [0, 1].forEach((axis) => this.drawTicks(axis));
  }

  // The roundest values between two ends, with the rounder ones first.
  roundValues(axis, [low, high]) {
    const { isLinear, isCount, names } = this.axes[axis];
    if (names.length) return names.map((_, index) => index + 1);
    const values = [];
    for (const multiple of isLinear || high < 10 * low ? [] : [1, 5, 2]) {
      for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power++) values.push(multiple * 10 ** power);
    }
    if (values.length) return values;
    const least = Math.max((high - low) / 6, isCount ? 1 : 0);
    const step = [1, 2, 5, 10].map((multiple) => multiple * 10 ** Math.floor(Math.log10(least))).find((step) => step >= least);
    for (let index = Math.ceil(low / step); index * step <= high && values.length < 8; index++) values.push(index * step);
    return values;
  }

  drawTicks(axis) {
    const { isPercent, names } = this.axes[axis];
    const [[left, top], [right, bottom]] = [this.low, this.high];
    const ends = [this.low, this.high].map((corner) => this.valueAt(axis, this.unzoomed(corner)[axis])).sort((a, b) => a - b);
    const taken = [];
    for (const value of this.roundValues(axis, ends).filter((value) => ends[0] <= value && value <= ends[1])) {
      const number = Number(((isPercent ? 100 : 1) * value).toPrecision(10));
      const text = names[value - 1] ?? (number && Math.abs(number) < 1e-3 ? number.toExponential() : `${number}`).replaceAll("-", "−");
      const at = this.low[axis] + (this.placeOf(axis, value) - this.corner[axis]) * this.factor;
      if (taken.some((other) => Math.abs(other - at) < (axis ? 14 : 12 + 5 * text.length))) continue;
      taken.push(at);
      addShape(this.ticks, "path", { d: axis ? `M${left},${at}H${right}` : `M${at},${top}V${bottom}`, stroke: "#e2e2e2", "stroke-width": 0.5 });
      const where = axis ? { x: left - 4, y: at + 3, "text-anchor": "end" } : { x: at, y: bottom + 11, "text-anchor": "middle" };
      // The margin has room for five characters.
      const size = axis ? Math.min(9, 47 / text.length) : 9;
      addShape(this.ticks, "text", { ...where, "font-size": size, fill: "#1a1a1a" }).textContent = text;
    }
  }
}
