// One shader before and after a pass: its text side by side, and its control flow.

// Splits the lines into runs, `{ same }` or `{ removed, added }`, as a step's edits do.
function runsOf(lines, edits) {
  let next = 0;
  const runs = edits.flatMap(({ at, removed, added }) => {
    const same = lines.slice(next, at);
    next = at + removed;
    return [{ same }, { removed: lines.slice(at, next), added }];
  });
  return [...runs, { same: lines.slice(next) }];
}

// Edits ignore indentation, so each side works it out from its lines, which it must get in order.
function indenter() {
  let depth = 0;
  return (line) => {
    if (line === undefined) return line;
    const text = line.trimStart();
    if (text.startsWith("}")) --depth;
    const isCase = /^(case .*|default.*):$/.test(text);
    const indented = "  ".repeat(Math.max(0, Math.min(depth - isCase, 20))) + text;
    if (text.endsWith("{")) ++depth;
    return indented;
  };
}

function pair(left, right, changed) {
  const side = (text, kind) => html("div", changed && text !== undefined ? { class: kind } : {}, [text ?? ""]);
  return html("div", { class: "pair" }, [side(left, "removed"), side(right, "added")]);
}

function drawRun({ same, removed, added }, left, right) {
  const CONTEXT = 3;
  if (!same) {
    const length = Math.max(removed.length, added.length);
    return Array.from({ length }, (_, at) => pair(left(removed[at]), right(added[at]), true));
  }
  same = same.map((line) => [left(line), right(line)]);
  const plain = (lines) => lines.map(([before, after]) => pair(before, after, false));
  if (same.length <= 2 * CONTEXT + 2) return plain(same);
  const folded = same.slice(CONTEXT, -CONTEXT);
  const fold = html("button", { class: "fold" }, [`${count(folded.length)} unchanged lines`]);
  fold.onclick = () => fold.replaceWith(html("div", {}, plain(folded)));
  return [...plain(same.slice(0, CONTEXT)), fold, ...plain(same.slice(-CONTEXT))];
}

function drawChart({ boxes, arrows }) {
  const [WIDTH, HEIGHT, COLUMN, ROW, MARGIN] = [74, 20, 82, 36, 18];
  const corner = ([column, row]) => [MARGIN + column * COLUMN, 4 + row * ROW];
  const paths = arrows.map(([from, to]) => {
    const [[x0, y0], [x1, y1]] = [corner(boxes[from]), corner(boxes[to])];
    if (y1 <= y0) {
      const end = y1 + HEIGHT / 2 - 3;
      const d = `M${x0 + 8} ${y0 + HEIGHT}v5H${x1 - 12}V${end}H${x1}m-4 -3l4 3l-4 3`;
      return svg("path", { class: "loop", d });
    }
    // An arrow that skips rows runs down the gap beside its column, where no box lies.
    const route = y1 - y0 > ROW ? `v5H${x0 + WIDTH + 4}V${y1 - 9}` : "v7";
    return svg("path", { d: `M${x0 + WIDTH / 2} ${y0 + HEIGHT}${route}H${x1 + WIDTH / 2}V${y1}m-3 -4l3 4l3 -4` });
  });
  const shapes = boxes.flatMap((box) => {
    const [[x, y], [, , label, instructions]] = [corner(box), box];
    const text = [label, instructions || ""].filter(Boolean).join(" · ");
    const fit = text.length > 13 ? { textLength: WIDTH - 6, lengthAdjust: "spacingAndGlyphs" } : {};
    return [
      svg("rect", { x, y, width: WIDTH, height: HEIGHT, rx: 4, class: label.startsWith("loop") ? "loop" : "" }),
      svg("text", { x: x + WIDTH / 2, y: y + 14, ...fit }, [text]),
    ];
  });
  const extent = (axis) => boxes.reduce((most, box) => Math.max(most, corner(box)[axis]), 0);
  return svg("svg", { width: extent(0) + COLUMN + 2, height: extent(1) + ROW }, paths.concat(shapes));
}

// The first step is the shader as read, which has nothing before it.
function showStep(steps, index) {
  const after = (lines, step) => runsOf(lines, step.edits).flatMap((run) => run.same ?? run.added);
  const runs = runsOf(steps.slice(0, index).reduce(after, []), steps[index].edits);
  const heading = (text) => html("h3", {}, [text]);
  const titles = index === 0 ? ["", steps[0].name] : [`before ${steps[index].name}`, `after ${steps[index].name}`];
  const [left, right] = [indenter(), indenter()];
  const lines = runs.flatMap((run) => drawRun(run, left, right));
  byId("code").replaceChildren(html("div", { class: "pair" }, titles.map(heading)), html("div", {}, lines));
  byId("code").scrollTop = 0;
  byId("chart-before").replaceChildren(heading("control flow before"), index === 0 ? "" : drawChart(steps[index - 1]));
  byId("chart-after").replaceChildren(heading("control flow after"), drawChart(steps[index]));
  [...byId("steps").children].forEach((button, at) => (button.ariaCurrent = at === index ? "step" : null));
}

function showShader({ file, error, steps }) {
  byId("shader").hidden = false;
  byId("name").textContent = file;
  byId("note").className = error ? "bad" : "muted";
  byId("note").textContent = error || (steps.length ? "" : "To see it after each pass, name it with --trace.");
  byId("steps").hidden = byId("step").hidden = steps.length === 0;
  byId("steps").replaceChildren(
    ...steps.map(({ name, instructions }, index) => {
      const button = html("button", {}, [name, html("span", { class: "muted", title: "instructions" }, [count(instructions)])]);
      button.onclick = () => showStep(steps, index);
      return button;
    }),
  );
  if (steps.length) showStep(steps, Math.min(1, steps.length - 1));
}
