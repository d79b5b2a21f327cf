// A sortable table that has elements only for the rows in view.
class Table {
  static ROW_HEIGHT = 26;

  // A column has a `key` of the shaders, a `title`, and `show`, which gives a cell's content.
  constructor(shaders, columns, onChoose) {
    Object.assign(this, { shaders, columns, onChoose, shown: shaders, chosen: null });
    for (const column of columns) {
      const button = html("button", { role: "columnheader", title: column.key }, [column.title]);
      button.onclick = () => this.sort(column, button);
      byId("head").append(button);
    }
    byId("filter").oninput = () => this.filter();
    byId("table").onscroll = () => this.draw();
    byId("table").onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      const next = step && this.shown[this.shown.indexOf(this.chosen) + step];
      if (!next) return;
      event.preventDefault();
      onChoose(next);
    };
    this.filter();
  }

  // Numbers start with the largest. Shaders without the number stay at the end.
  sort({ key, isText }, button) {
    const order = button.getAttribute("aria-sort");
    const ascending = order ? order === "descending" : Boolean(isText);
    for (const other of byId("head").children) other.removeAttribute("aria-sort");
    button.setAttribute("aria-sort", ascending ? "ascending" : "descending");
    const sign = ascending ? 1 : -1;
    this.shaders = this.shaders
      .slice()
      .sort((a, b) => (a[key] === null) - (b[key] === null) || sign * ((a[key] > b[key]) - (a[key] < b[key])));
    this.filter();
  }

  filter() {
    const words = byId("filter").value.toLowerCase().split(/\s+/).filter(Boolean);
    this.shown = this.shaders.filter((shader) => words.every((word) => shader.words.includes(word)));
    byId("count").textContent = `${count(this.shown.length)} of ${count(this.shaders.length)}`;
    byId("body").style.height = `${this.shown.length * Table.ROW_HEIGHT}px`;
    byId("table").scrollTop = 0;
    this.draw();
  }

  choose(shader) {
    this.chosen = shader;
    const view = byId("table");
    const top = this.shown.indexOf(shader) * Table.ROW_HEIGHT;
    if (top >= 0) view.scrollTop = Math.min(top, Math.max(view.scrollTop, top + 2 * Table.ROW_HEIGHT - view.clientHeight));
    this.draw();
  }

  draw() {
    const view = byId("table");
    const first = Math.max(0, Math.floor(view.scrollTop / Table.ROW_HEIGHT) - 4);
    const inView = this.shown.slice(first, first + Math.ceil(view.clientHeight / Table.ROW_HEIGHT) + 8);
    byId("body").replaceChildren(...inView.map((shader, index) => this.row(shader, first + index)));
  }

  row(shader, index) {
    const cells = this.columns.map(({ key, show }) =>
      html("div", { role: "cell" }, shader[key] === null ? [] : [show(shader[key], shader)]));
    const row = html("div", { class: shader === this.chosen ? "row chosen" : "row", role: "row" }, cells);
    row.title = `${shader.file}\n${shader.error}`.trim();
    row.style.top = `${index * Table.ROW_HEIGHT}px`;
    row.onclick = () => this.onChoose(shader);
    return row;
  }
}
