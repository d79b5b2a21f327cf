// Names from files and shaders reach the page only as text nodes and attribute values.

const byId = (id) => document.getElementById(id);
const count = new Intl.NumberFormat("en").format;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children) node.append(child);
  return node;
}

function html(tag, attributes = {}, children = []) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, children = []) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// Such as a green "-12.5%".
function percent(ratio) {
  if (!Number.isFinite(ratio) || ratio === 0) return "";
  return html("span", { class: ratio < 0 ? "good" : "bad" }, [`${ratio > 0 ? "+" : ""}${(100 * ratio).toFixed(1)}%`]);
}
