// Draws what the campaigns did.
const runs = report.runs || [];

// The functions that all campaigns had checked by some time.
function checkedBy(time) {
  let sum = 0;
  for (const run of runs) {
    let before = {seconds: 0, checked: 0}, value = 0;
    for (const moment of time > run.started && run.timeline || []) {
      const part = Math.min(1, (time - run.started - before.seconds) / (moment.seconds - before.seconds || 1));
      value = before.checked + part * (moment.checked - before.checked);
      if (run.started + moment.seconds >= time) break;
      before = moment;
    }
    sum += value;
  }
  return sum;
}

function plot(title, points) {
  const left = 44, width = 410, height = 140, top = 8;
  const from = points[0][0], span = points.at(-1)[0] - from, most = Math.max(1, ...points.map(p => p[1]));
  const x = time => left + (time - from) / span * width, y = v => top + height - v / most * height;
  const clock = time => new Date(1000 * time).toISOString().slice(...span > 86400 ? [5, 16] : [11, 19]).replace("T", " ");
  const axes = [0, 0.5, 1].flatMap(part => [
    shape("line", {x1: left, x2: left + width, y1: y(part * most), y2: y(part * most)}),
    shape("text", {x: left - 6, y: y(part * most) + 4, "text-anchor": "end"}, short(part * most)),
    shape("text", {x: x(from + part * span), y: top + height + 16, "text-anchor": "middle"}, clock(from + part * span) + " UTC"),
  ]);
  const line = shape("polyline", {points: points.map(p => x(p[0]) + "," + y(p[1])).join(" ")});
  return make("div", "", make("h3", "", title), shape("svg", {viewBox: "0 0 510 172", role: "img", "aria-label": title}, ...axes, line));
}

function drawPlots() {
  const timed = runs.filter(run => run.timeline?.length), steps = 120;
  if (timed.length === 0) return byId("time").remove();
  const start = timed[0].started, step = (Math.max(start + 1, ...timed.map(run => run.started + run.timeline.at(-1).seconds)) - start) / steps;
  const times = Array.from({length: steps + 1}, (_, i) => start + step * i);
  // The last point has the findings of a later triage too, so that it agrees with the headline.
  const foundBy = (time, i) => (report.found || []).filter(found => found <= time || i === steps).length;
  byId("plots").append(
    plot("Functions checked a second", times.map(time => [time, (checkedBy(time) - checkedBy(time - step)) / step])),
    plot("Findings so far", times.map((time, i) => [time, foundBy(time, i)])));
  if (report.reach?.length > 1) byId("plots").append(plot("Blocks of LLVM reached", report.reach));
}

function addTable(id, head, rows) {
  if (rows.length === 0) return byId(id).remove();
  byId(id).append(make("div", "wide", make("table", "",
    make("tr", "", ...head.map(name => make("th", "", name))), ...rows.map(cells => make("tr", "", ...cells)))));
}

function table(id, columns, rows, cell) {
  addTable(id, ["", ...columns], Object.keys(rows || {}).sort().map(name => [make("th", "", name), ...columns.map(c => cell(rows[name], c))]));
}

function drawRuns() {
  addTable("runs", ["started", "ending", "time", "seed", "shard", "subject", "checked"], runs.map(run => [
    make("th", "", run.date), make("td", run.ending === "completed" ? "" : "bad", run.ending),
    ...[run.length, run.seed, run.shard, run.subject, run.checked.toLocaleString("en")].map(text => make("td", "", text)),
  ]));
}

function drawGaps() {
  if (!report.gaps?.length) return byId("gaps").remove();
  byId("gaps").append(make("dl", "", ...report.gaps.flatMap(gap => [make("dt", "", gap.kind), make("dd", "", gap.names.join("; "))])));
}

function drawGrids() {
  for (const [i, grid] of (report.grids || []).entries()) {
    const section = make("section", "", make("h2", "", grid.title));
    section.id = "grid" + i;
    byId("gaps").before(section);
    addTable(section.id, grid.head, (grid.rows || []).map(row => row.map((text, column) => make(column ? "td" : "th", "", text))));
  }
}

function drawTotals(id) {
  table(id, ["generated", "checked", "seconds", ...report.verdicts], report[id], (totals, column) => {
    const n = Math.round(totals[column] ?? totals.verdicts?.[column] ?? 0);
    return make("td", n > 0 && ["wrong", "crash"].includes(column) ? "bad" : "", n.toLocaleString("en"));
  });
}

function drawExercised() {
  const rows = Object.values(report.exercised || {}), uses = {};
  for (const counts of rows) for (const column in counts) uses[column] = (uses[column] || 0) + 1;
  // Kinds of type, which most rows have, come before flags.
  const columns = Object.keys(uses).sort((a, b) => a.startsWith("+") - b.startsWith("+") || uses[b] - uses[a]);
  const most = Math.max(1, ...rows.flatMap(Object.values));
  table("exercised", columns, report.exercised, (counts, column) => {
    const n = counts[column], cell = make("td", "", n ? short(n) : "");
    if (n) cell.style.background = "rgba(42, 111, 219, " + (0.08 + 0.5 * Math.log(n + 1) / Math.log(most + 1)) + ")";
    return cell;
  });
}

byId("headline").prepend((report.subjects || []).join("; ") + ": ");
drawRuns();
drawPlots();
drawGrids();
drawGaps();
drawTotals("experiments");
drawTotals("generators");
drawExercised();
