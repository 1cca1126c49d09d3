// Lists the groups. The filters live in the page's address, so that a reload, a link and Back keep them.
const severities = {c: "from C", value: "wrong value", poison: "poison only", crash: "crash"};
const groups = report.groups || [], form = byId("filter");
const optimizerPlaces = new Set(groups.flatMap(g => g.backend ? [] : g.places || []));
const timesMet = g => g.ids.length + g.repeats;
const gravity = g => Object.keys(severities).indexOf(g.severity);
const orders = {severity: (a, b) => gravity(a) - gravity(b), count: (a, b) => timesMet(b) - timesMet(a)};

function row(group) {
  const details = make("details", "", make("summary", "",
    make("span", "status " + group.status, group.status), make("span", "severity " + group.severity, severities[group.severity]),
    group.unreduced ? make("span", "unreduced", "unreduced") : "", make("span", "title", group.title),
    make("span", "count", count(group.ids.length, "finding") + (group.repeats ? ", " + count(group.repeats, "repeat") : ""))));
  details.addEventListener("toggle", () => details.append(...body(group)), {once: true});
  return details;
}

const haystacks = new Map();
function haystack(group) {
  if (!haystacks.has(group)) {
    const texts = Object.values(group).flat().filter(value => typeof value === "string");
    haystacks.set(group, [...texts, group.unreduced ? "unreduced" : ""].join(" ").toLowerCase());
  }
  return haystacks.get(group);
}

function matches(group, {q, status, severity, place}) {
  return (!status || group.status === status) && (!severity || group.severity === severity) &&
    (!place || group.places?.includes(place) || group.any_pass && optimizerPlaces.has(place)) &&
    q.toLowerCase().split(/\s+/).every(word => !word || haystack(group).includes(word));
}

// Only a page of rows exists at a time, so that any number of groups filters at once.
let matching = [];
function more() {
  const list = byId("groups"), pageSize = 100;
  list.append(...matching.slice(list.children.length, list.children.length + pageSize).map(row));
  byId("more").hidden = list.children.length >= matching.length;
}

function list() {
  const filters = Object.fromEntries(new FormData(form)), sum = of => matching.reduce((n, g) => n + of(g), 0);
  matching = groups.filter(g => matches(g, filters)).sort(orders[filters.order] || (() => 0));
  byId("shown").textContent = matching.length + " of " + count(groups.length, "group") + ", with " +
    count(sum(g => g.ids.length), "finding") + " and " + count(sum(g => g.repeats), "repeat");
  byId("groups").replaceChildren();
  more();
  if (matching.length === 1) byId("groups").firstChild.open = true;
}

function readAddress() {
  const given = new URLSearchParams(location.hash ? location.hash.slice(1) : location.search);
  for (const field of form.elements) {
    const value = given.get(field.name) || "";
    // A link may name a pass that tonight's report lacks.
    if (field.options && ![...field.options].some(option => option.value === value)) field.append(new Option(value));
    field.value = value;
  }
  list();
}

// A search is one step of the history, however many letters it has.
let typing = false;
function writeAddress(event) {
  const address = "#" + (new URLSearchParams([...new FormData(form)].filter(([, value]) => value)).toString() || "all");
  history[typing && event.target.name === "q" ? "replaceState" : "pushState"](null, "", address);
  typing = event.target.name === "q";
  list();
}

const distinct = values => [...new Set(values)].sort();
form.elements.status.append(...distinct(groups.map(g => g.status)).map(status => new Option(status)));
form.elements.severity.append(...Object.entries(severities).map(([value, label]) => new Option(label, value)));
form.elements.place.append(...distinct(groups.flatMap(g => g.places || [])).map(place => new Option(place)));
form.addEventListener("input", writeAddress);
form.addEventListener("submit", event => event.preventDefault());
byId("more").addEventListener("click", more);
addEventListener("popstate", () => { typing = false; readAddress(); });
readAddress();
