// A dot for each shader, on logarithmic axes. A click chooses the nearest.
class Plot {
  static MARGIN = { left: 50, right: 16, top: 8, bottom: 32 };

  // An axis has a `key` of the shaders and a `title`. With `diagonal`, both have one scale.
  constructor(canvas, shaders, { x, y, diagonal }, onChoose) {
    Object.assign(this, { canvas, shaders, x, y, diagonal, chosen: null });
    x.decades = Plot.decades(shaders, diagonal ? [x.key, y.key] : [x.key]);
    y.decades = diagonal ? x.decades : Plot.decades(shaders, [y.key]);
    canvas.onclick = ({ offsetX, offsetY }) => {
      const distance = (shader) => Math.hypot(this.left(shader[x.key]) - offsetX, this.top(shader[y.key]) - offsetY);
      if (shaders.length) onChoose(shaders.reduce((best, shader) => (distance(shader) < distance(best) ? shader : best)));
    };
    addEventListener("resize", () => this.draw());
    this.draw();
  }

  static log = (value) => Math.log10(Math.max(value, 1));

  static decades(shaders, keys) {
    const logs = keys.flatMap((key) => shaders.map((shader) => Plot.log(shader[key])));
    const low = Math.floor(logs.reduce((a, b) => Math.min(a, b), logs[0] ?? 0));
    return [low, Math.ceil(logs.reduce((a, b) => Math.max(a, b), low + 1))];
  }

  static share = (value, [low, high]) => (Plot.log(value) - low) / (high - low);

  left(value) {
    const { left, right } = Plot.MARGIN;
    return left + Plot.share(value, this.x.decades) * (this.width - left - right);
  }

  top(value) {
    const { top, bottom } = Plot.MARGIN;
    return this.height - bottom - Plot.share(value, this.y.decades) * (this.height - top - bottom);
  }

  choose(shader) {
    this.chosen = shader;
    this.draw();
  }

  draw() {
    const { canvas, x, y } = this;
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [this.width * devicePixelRatio, this.height * devicePixelRatio];
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const colour = (name) => getComputedStyle(canvas).getPropertyValue(name);
    this.drawAxes(pen, colour);

    // Many shaders fall on one pixel, and each pixel is drawn once.
    const drawn = new Set();
    pen.fillStyle = colour("--accent");
    pen.globalAlpha = this.shaders.length > 500 ? 0.35 : 0.7;
    for (const shader of this.shaders) {
      const [left, top] = [Math.round(this.left(shader[x.key])), Math.round(this.top(shader[y.key]))];
      if (drawn.has(left * 4096 + top)) continue;
      drawn.add(left * 4096 + top);
      pen.beginPath();
      pen.arc(left, top, this.shaders.length > 500 ? 1.5 : 2.5, 0, 2 * Math.PI);
      pen.fill();
    }
    if (!this.chosen || this.chosen.error) return;
    Object.assign(pen, { globalAlpha: 1, lineWidth: 2, strokeStyle: colour("--loop") });
    pen.beginPath();
    pen.arc(this.left(this.chosen[x.key]), this.top(this.chosen[y.key]), 5, 0, 2 * Math.PI);
    pen.stroke();
  }

  drawAxes(pen, colour) {
    const short = new Intl.NumberFormat("en", { notation: "compact" }).format;
    const ticks = ([low, high]) => Array.from({ length: high - low + 1 }, (_, index) => 10 ** (low + index));
    const [left, right] = this.x.decades.map((power) => this.left(10 ** power));
    const [bottom, top] = this.y.decades.map((power) => this.top(10 ** power));
    const line = (x0, y0, x1, y1) => pen.stroke(new Path2D(`M${x0} ${y0}L${x1} ${y1}`));
    Object.assign(pen, { strokeStyle: colour("--line"), fillStyle: colour("--muted"), font: "10px system-ui", textAlign: "right" });
    for (const tick of ticks(this.y.decades)) {
      line(left, this.top(tick), right, this.top(tick));
      pen.fillText(short(tick), left - 5, this.top(tick) + 3);
    }
    pen.textAlign = "center";
    for (const tick of ticks(this.x.decades)) {
      line(this.left(tick), top, this.left(tick), bottom);
      pen.fillText(short(tick), this.left(tick), bottom + 13);
    }
    if (this.diagonal) line(left, bottom, right, top);
    pen.fillText(this.x.title, (left + right) / 2, bottom + 26);
    pen.rotate(-Math.PI / 2);
    pen.fillText(this.y.title, -(top + bottom) / 2, 14);
    pen.rotate(Math.PI / 2);
  }
}
