// A row is a file, an error, a stage, the metrics, and perhaps the steps of a trace.
const [about, rows] = JSON.parse(byId("data").textContent);
const shaders = rows.map(([file, error, stage, ...rest]) => {
  const shader = { file, error, stage, status: error ? "failed" : "ok", steps: rest[about.metrics.length] ?? [] };
  about.metrics.forEach((key, index) => (shader[key] = error ? null : rest[index]));
  shader.change = shader.instructions_in ? shader.instructions / shader.instructions_in - 1 : null;
  shader.words = `${file} ${stage} ${shader.status} ${error} ${shader.steps.length ? "traced" : ""}`.toLowerCase();
  return shader;
});
const compiled = shaders.filter((shader) => !shader.error);

function showTotals() {
  const sum = (key) => compiled.reduce((total, shader) => total + shader[key], 0);
  const change = (before, after) => [`${count(sum(before))} → ${count(sum(after))}`, percent(sum(after) / sum(before) - 1)];
  const failed = shaders.length - compiled.length;
  const totals = {
    shaders: [count(shaders.length), failed ? html("span", { class: "bad" }, [`${count(failed)} failed`]) : ""],
    instructions: change("instructions_in", "instructions"),
    bytes: change("bytes_in", "bytes_out"),
    "compile time": [`${count(Math.round(sum("microseconds") / 100) / 10)} ms`],
  };
  for (const [name, value] of Object.entries(totals)) {
    byId("totals").append(html("div", {}, [html("dt", {}, [name]), html("dd", {}, value)]));
  }
  byId("title").textContent = byId("title").title = about.title;
}

function columns() {
  const text = (key, style) => ({ key, title: key, isText: true, show: (value, shader) => html("span", { class: style(shader) }, [value]) });
  const number = (key, title = key.replace("_", " ")) => ({ key, title, show: (value) => count(value) });
  return [
    text("file", (shader) => (shader.steps.length ? "traced" : "")),
    text("status", (shader) => (shader.error ? "bad" : "good")),
    text("stage", () => "muted"),
    number("bytes_in"),
    number("bytes_out"),
    number("microseconds", "time, µs"),
    number("instructions"),
    { key: "change", title: "change", show: percent },
    ...["float", "integer", "move", "memory", "image", "control", "other", "loops"].map((key) => number(key)),
  ];
}

function choose(shader) {
  for (const view of views) view.choose(shader);
  showShader(shader);
}

showTotals();
const axis = (key, title) => ({ key, title });
const views = [
  new Table(shaders, columns(), choose),
  new Plot(byId("size-plot"), compiled, { x: axis("bytes_in", "bytes in"), y: axis("bytes_out", "bytes out"), diagonal: true }, choose),
  new Plot(byId("time-plot"), compiled, { x: axis("instructions_in", "instructions in"), y: axis("microseconds", "microseconds") }, choose),
];
const firstTraced = shaders.find((shader) => shader.steps.length);
if (firstTraced) choose(firstTraced);
