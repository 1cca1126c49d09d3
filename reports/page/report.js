// Draws the report. Every string from it becomes a text node, never markup.
const byId = id => document.getElementById(id);
const short = new Intl.NumberFormat("en", {notation: "compact"}).format;

function make(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const panel = (title, content) => content ? make("div", "", make("h3", "", title), make("pre", "", content)) : "";

function trace(run) {
  const steps = (run.trace || []).map(s =>
    "  ".repeat(Math.min(s.depth || 0, 8)) + (s.instruction || "") + (s.value ? "  ; " + s.value : ""));
  return [...steps, "=> " + run.outcome].join("\n");
}

function body(group) {
  const mostIds = 20;
  const facts = {
    difference: group.reason, note: group.note, releases: group.releases, command: group.command,
    folder: group.dir, signature: group.signature,
    findings: group.ids.slice(0, mostIds).join(" ") + (group.ids.length > mostIds ? " …" : ""),
  };
  const parts = [
    make("dl", "", ...Object.entries(facts).filter(([, v]) => v).flatMap(([k, v]) => [make("dt", "", k), make("dd", "", v)])),
    make("div", "columns", panel("Source", group.source), panel(group.verdict === "crash" ? "Log" : "Target", group.output)),
  ];
  const example = group.counterexample;
  if (example) {
    parts.push(panel("Input", (example.inputs || []).join("\n")),
      make("div", "columns", panel("Source run", trace(example.source)), panel("Target run", trace(example.target))));
  }
  return parts;
}

function row(group) {
  const details = make("details", "", make("summary", "",
    make("span", "count", group.count + "×"), make("span", "status " + group.status, group.status), group.title));
  details.addEventListener("toggle", () => details.append(...body(group)), {once: true});
  return details;
}

// Only a page of rows exists at a time, so that any number of groups filters at once.
function listGroups() {
  const groups = report.groups || [], form = byId("filter"), pageSize = 100;
  const fields = ["status", "verdict", "place"];
  for (const field of fields) {
    for (const value of [...new Set(groups.map(g => g[field]))].sort()) form.elements[field].append(new Option(value));
  }
  const haystack = g => g.haystack ??= [g.title, g.signature, g.source, ...g.ids].join(" ").toLowerCase();
  let matching = [];
  const more = () => {
    const list = byId("groups");
    list.append(...matching.slice(list.children.length, list.children.length + pageSize).map(row));
    byId("more").hidden = list.children.length >= matching.length;
  };
  const filter = () => {
    const words = form.elements.q.value.toLowerCase().split(/\s+/).filter(Boolean);
    matching = groups.filter(g => fields.every(f => ["", g[f]].includes(form.elements[f].value)) &&
      words.every(word => haystack(g).includes(word)));
    byId("shown").textContent = matching.length + " of " + groups.length;
    byId("groups").replaceChildren();
    more();
    if (matching.length === 1) byId("groups").firstChild.open = true;
  };
  form.addEventListener("input", filter);
  form.addEventListener("submit", event => event.preventDefault());
  byId("more").addEventListener("click", more);
  form.elements.q.value = new URLSearchParams(location.search).get("q") || "";
  filter();
}

// The sum over all campaigns of a running total, some seconds after each began.
function totalAt(field, seconds) {
  let sum = 0;
  for (const timeline of report.timelines) {
    let before = {seconds: 0, [field]: 0}, value = 0;
    for (const moment of timeline || []) {
      const part = Math.min(1, (seconds - before.seconds) / (moment.seconds - before.seconds || 1));
      value = before[field] + part * (moment[field] - before[field]);
      if (moment.seconds >= seconds) break;
      before = moment;
    }
    sum += value;
  }
  return sum;
}

function plot(title, points) {
  const left = 44, width = 440, height = 140, top = 8;
  const xMax = points.at(-1)[0], yMax = Math.max(1, ...points.map(p => p[1]));
  const x = v => left + v / xMax * width, y = v => top + height - v / yMax * height;
  const [unit, scale] = xMax > 7200 ? ["h", 3600] : xMax > 180 ? ["min", 60] : ["s", 1];
  const axes = [0, 0.5, 1].flatMap(part => [
    shape("line", {x1: left, x2: left + width, y1: y(part * yMax), y2: y(part * yMax)}),
    shape("text", {x: left - 6, y: y(part * yMax) + 4, "text-anchor": "end"}, short(part * yMax)),
    shape("text", {x: x(part * xMax), y: top + height + 16, "text-anchor": "middle"}, short(part * xMax / scale) + " " + unit),
  ]);
  const line = shape("polyline", {points: points.map(p => x(p[0]) + "," + y(p[1])).join(" ")});
  return make("div", "", make("h3", "", title), shape("svg", {viewBox: "0 0 510 172", role: "img", "aria-label": title}, ...axes, line));
}

function drawPlots() {
  const end = Math.max(0, ...(report.timelines || []).map(t => t?.at(-1)?.seconds || 0)), steps = 60;
  if (end === 0) return byId("time").remove();
  const times = Array.from({length: steps + 1}, (_, i) => end * i / steps);
  const rate = t => (totalAt("checked", t) - totalAt("checked", t - end / steps)) / (end / steps);
  byId("plots").append(
    plot("Functions checked a second", times.slice(1).map(t => [t, rate(t)])),
    plot("Findings so far", times.map(t => [t, totalAt("findings", t)])));
}

function table(id, columns, rows, cell) {
  const names = Object.keys(rows || {}).sort();
  if (names.length === 0) return byId(id).remove();
  byId(id).append(make("table", "",
    make("tr", "", make("th", ""), ...columns.map(c => make("th", "", c))),
    ...names.map(name => make("tr", "", make("th", "", name), ...columns.map(c => cell(rows[name], c))))));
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
listGroups();
drawPlots();
drawTotals("experiments");
drawTotals("generators");
drawExercised();
