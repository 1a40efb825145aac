// Saying what lies under the pointer: a marker, a bar, a point, or a place between two points.

const tip = document.getElementById("tip");
const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

function hideReadout() {
  tip.hidden = true;
  for (const dot of document.querySelectorAll(".dot")) dot.setAttribute("r", 0);
}

function showReadout(chart, { name, place, values }) {
  hideReadout();
  const [x, y] = chart.zoom.shown(place);
  for (const [key, value] of Object.entries({ cx: x, cy: y, r: 2.2 })) chart.dot.setAttribute(key, value);
  const labels = [...chart.axes.map((axis) => axis.label), "Threshold"];
  tip.textContent = [name, ...values.map((value, index) => `${labels[index]}: ${value}`)].join("\n");
  tip.hidden = false;
  const at = new DOMPoint(x, y).matrixTransform(chart.svg.getScreenCTM());
  // Above the place, where no finger covers it.
  tip.style.left = `${Math.max(0, Math.min(at.x + 12, document.documentElement.clientWidth - tip.offsetWidth))}px`;
  tip.style.top = `${at.y > tip.offsetHeight + 16 ? at.y - tip.offsetHeight - 16 : at.y + 16}px`;
}

// All that the keyboard can visit on a series, from left to right.
function readingsOf(series) {
  const reading = ([x, y, values], name = series.name) => ({ name, place: [x, y], values });
  const points = series.points.map((point) => reading(point));
  const marks = series.marks.map(([point, kind]) => ({ ...reading(point, `${series.name}, ${kind}`), kind }));
  const bars = series.bars.map(([left, right, top, values]) => ({ ...reading([(left + right) / 2, top, values]), left, right }));
  return [...points, ...marks, ...bars].sort((a, b) => a.place[0] - b.place[0]);
}

function nearestOn(from, to, place) {
  const along = [to[0] - from[0], to[1] - from[1]];
  const share = ((place[0] - from[0]) * along[0] + (place[1] - from[1]) * along[1]) / (gap(from, to) ** 2 || 1);
  return from.map((at, axis) => at + Math.max(0, Math.min(1, share)) * along[axis]);
}

function readingAt(chart, spot) {
  const { zoom } = chart;
  const place = zoom.unzoomed(spot);
  const visible = chart.series.filter((series) => !isHidden(series));
  const nearest = (readings, reach, from = place) => {
    const near = readings.filter((reading) => gap(reading.place, from) * zoom.factor < reach);
    return near.sort((a, b) => gap(a.place, from) - gap(b.place, from))[0];
  };
  const all = visible.flatMap((series) => series.readings);
  // The threshold's marker lies on top of the EER's.
  const mark = nearest(all.filter(({ kind }) => kind && kind !== "EER"), 4) ?? nearest(all.filter(({ kind }) => kind), 7);
  if (mark) return mark;

  // Of the bars here, the lowest that reaches the pointer, or else the highest.
  const bars = all.filter(({ left, right }) => left <= place[0] && place[0] < right).sort((a, b) => b.place[1] - a.place[1]);
  if (bars.length && zoom.isInside(spot)) return bars.find((bar) => bar.place[1] <= place[1]) ?? bars.at(-1);

  const onLines = zoom.paths.flatMap(({ path, places, end }) => {
    const series = chart.series[path.parentNode.dataset.series];
    if (end || !visible.includes(series)) return [];
    return places.slice(1).map((to, index) => ({ series, place: nearestOn(places[index], to, place) }));
  });
  const onLine = nearest(onLines, 20);
  if (!onLine) return nearest(all, 20);
  const points = onLine.series.readings.filter(({ kind }) => !kind);
  const approximately = (at, axis) => {
    const value = zoom.valueAt(axis, at);
    return chart.axes[axis].isRate ? `≈ ${Number((100 * value).toPrecision(3))}%` : `≈ ${Number(value.toPrecision(3))}`;
  };
  const point = nearest(points, onLine.series.isDiscrete ? Infinity : 3, onLine.place);
  return point ?? { name: onLine.series.name, place: onLine.place, values: onLine.place.map(approximately) };
}

// The readout stays when a finger lifts, and goes once it would point at nothing.
addEventListener("scroll", hideReadout, true);
addEventListener("resize", hideReadout);
addEventListener("pointerdown", (event) => {
  if (!event.target.closest("[data-hints] svg")) hideReadout();
});
