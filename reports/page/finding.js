// Draws what an open group shows of its first finding.
const panel = (title, ...content) => content[0] ? make("div", "", make("h3", "", title), make("pre", "", ...content)) : "";

function trace(run) {
  const steps = (run.trace || []).map(s =>
    "  ".repeat(Math.min(s.depth || 0, 8)) + (s.instruction || "") + (s.value ? "  ; " + s.value : ""));
  return [...steps, "=> " + run.outcome].join("\n");
}

// The lines of both texts in order, with those marked that are not in their longest common subsequence.
function diff(before, after) {
  const [a, b] = [before, after].map(text => text.trimEnd().split("\n"));
  const common = Array.from({length: a.length + 1}, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      common[i][j] = a[i] === b[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const lines = [];
  for (let i = 0, j = 0; i < a.length || j < b.length;) {
    if (a[i] === b[j]) {
      lines.push("  " + a[i++] + "\n");
      j++;
    } else if (j === b.length || i < a.length && common[i + 1][j] >= common[i][j + 1]) {
      lines.push(make("del", "", "- " + a[i++] + "\n"));
    } else {
      lines.push(make("ins", "", "+ " + b[j++] + "\n"));
    }
  }
  return lines;
}

function ticket(text) {
  const area = make("textarea", "", text), button = make("button", "", "Copy the text for the tracker");
  area.readOnly = true;
  area.ariaLabel = "Text for the tracker";
  button.addEventListener("click", () => {
    area.select();
    // Unlike the clipboard's own interface, this works on a page that is served without TLS.
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected: press Ctrl+C";
  });
  return make("div", "", button, area);
}

function body(group) {
  const mostIds = 20, example = group.counterexample;
  const facts = {
    difference: group.reason, "known as": group.known, subject: group.subject, releases: group.releases, command: group.command,
    "to reduce it": group.unreduced && "run irrefute triage on its folder", folder: group.dir, signature: group.signature,
    findings: group.ids.slice(0, mostIds).join(" ") + (group.ids.length > mostIds ? " …" : ""),
  };
  return [
    make("dl", "", ...Object.entries(facts).filter(([, v]) => v).flatMap(([k, v]) => [make("dt", "", k), make("dd", "", v)])),
    group.output ? panel("Before and after", ...diff(group.source, group.output)) : "",
    make("div", "columns", panel("Source", group.source), panel("Target", group.output), panel("Assembly", group.assembly), panel("Log", group.log)),
    panel("Program", group.program),
    panel("Input", example?.inputs?.join("\n")),
    example ? make("div", "columns", panel("Source run", trace(example.source)), panel("Target run", trace(example.target))) : "",
    ticket(group.ticket),
  ];
}
