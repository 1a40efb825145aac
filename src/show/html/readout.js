// Saying what lies under the pointer: a marker, a bar or a point. Each has its texts from the report, so none is worked out here.

const tip = document.getElementById("tip");

function hideReadout() {
  tip.hidden = true;
  for (const dot of document.querySelectorAll(".dot[r='2.2']")) dot.setAttribute("r", 0);
}

function showReadout(chart, { series, title, place, values }) {
  hideReadout();
  const [x, y] = chart.zoom.shown(place);
  for (const [key, value] of Object.entries({ cx: x, cy: y, r: 2.2 })) chart.dot.setAttribute(key, value);
  const labels = [...chart.axes.map((axis) => axis.label), "Threshold"];
  // Marks that lie on each other, as the threshold and the EER may, cannot be pointed at apart.
  const beside = series.readings.filter((other) => title && other.title && other.title !== title && !other.values.length && gap(other.place, place) < 2);
  const lines = [series.name, title, ...values.map((value, index) => `${labels[index]}: ${value}`), ...beside.map((other) => other.title)];
  tip.textContent = lines.filter(Boolean).join("\n");
  tip.hidden = false;
  const at = new DOMPoint(x, y).matrixTransform(chart.svg.getScreenCTM());
  // Above the place, where no finger covers it.
  tip.style.left = `${Math.max(0, Math.min(at.x + 12, document.documentElement.clientWidth - tip.offsetWidth))}px`;
  tip.style.top = `${at.y > tip.offsetHeight + 16 ? at.y - tip.offsetHeight - 16 : at.y + 16}px`;
}

// All that the keyboard can visit on a series, from left to right. A mark has a title.
function readingsOf(series) {
  const reading = ([x, y, values], title) => ({ series, title, place: [x, y], values });
  const points = series.points.map((point) => reading(point));
  const marks = series.marks.map(([point, title]) => reading(point, title));
  const bars = series.bars.map(([left, right, top, values]) => ({ ...reading([(left + right) / 2, top, values]), left, right }));
  return [...marks, ...points, ...bars].sort((a, b) => a.place[0] - b.place[0]);
}

function readingAt(chart, spot) {
  const { zoom } = chart;
  const place = zoom.unzoomed(spot);
  const nearest = (readings, reach, from = place) => {
    const near = readings.filter((reading) => gap(reading.place, from) * zoom.factor < reach);
    return near.sort((a, b) => gap(a.place, from) - gap(b.place, from))[0];
  };
  const all = chart.series.filter((series) => !isHidden(series)).flatMap((series) => series.readings);
  const marks = all.filter(({ title }) => title);
  const mark = nearest(marks.filter(({ values }) => values.length), 2) ?? nearest(marks, 6);
  if (mark) return mark;

  // Of the bars here, the lowest that reaches the pointer, or else the highest.
  const bars = all.filter(({ left, right }) => left <= place[0] && place[0] < right).sort((a, b) => b.place[1] - a.place[1]);
  if (bars.length && zoom.isInside(spot)) return bars.find((bar) => bar.place[1] <= place[1]) ?? bars.at(-1);

  // Between two points there is no threshold, so a line answers with its nearest point.
  const onLine = nearestOnCurves(chart, place);
  if (!onLine || gap(onLine.place, place) * zoom.factor > 20) return nearest(all, 20);
  return nearest(onLine.series.readings.filter((reading) => zoom.isInside(zoom.shown(reading.place))), Infinity, onLine.place);
}

// The place on a visible line that is nearest to `place`, with its series.
function nearestOnCurves(chart, place) {
  let best = null;
  for (const { path, places, end } of chart.zoom.paths) {
    const series = chart.series[path.parentNode.dataset.series];
    if (end || !series || isHidden(series)) continue;
    for (let index = 1; index < places.length; index++) {
      const found = nearestOn(places[index - 1], places[index], place);
      if (!best || gap(found, place) < gap(best.place, place)) best = { series, place: found };
    }
  }
  return best;
}

function nearestOn(from, to, place) {
  const along = [to[0] - from[0], to[1] - from[1]];
  const share = ((place[0] - from[0]) * along[0] + (place[1] - from[1]) * along[1]) / (gap(from, to) ** 2 || 1);
  return from.map((at, axis) => at + Math.max(0, Math.min(1, share)) * along[axis]);
}

// The readout stays when a finger lifts, and goes once it would point at nothing.
addEventListener("scroll", hideReadout, true);
addEventListener("resize", hideReadout);
addEventListener("pointerdown", (event) => {
  if (!event.target.closest("[data-hints] svg")) hideReadout();
});
