// Every string from the report becomes a text node, never markup.
const byId = id => document.getElementById(id);
const short = new Intl.NumberFormat("en", {notation: "compact"}).format;
const count = (n, noun) => n + " " + noun + (n === 1 ? "" : "s");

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
