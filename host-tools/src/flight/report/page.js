// @ts-check
"use strict";

/** @typedef {Record<string, number | null>} Moment One `Moment` of recording.rs; null is unknown. */
/** @typedef {{label: string, field: string, colour: string, fills?: boolean}} Series */
/** @typedef {{title: string, unit: string, series: Series[], leastTop?: number, most?: number}} Chart */

/** @param {string} id @returns {any} */
const byId = (id) => document.getElementById(id);

/** @type {[any, {moments: Moment[], stays: number[][], stride: number}]} */
const [flight, { moments, stays, stride }] = JSON.parse(byId("data").textContent);
const slider = byId("time");
const picture = new Image();
const [xCellM, yCellM] = flight.cell_m;

/** @param {string} field @returns {number[]} */
const known = (field) => moments.flatMap((moment) => moment[field] ?? []);

/** @type {Chart[]} */
const charts = [
  { title: "Height profile", unit: " m", series: [
    { label: "ground", field: "ground_m", colour: "#8a7a55", fills: true },
    { label: "reported", field: "reported_m", colour: "#2f9d5f" },
    { label: "vehicle", field: "altitude_m", colour: "#2b7bd6" }] },
  { title: "Clearance", unit: " m", leastTop: 1, series: [
    { label: "true", field: "clearance_m", colour: "#2b7bd6" }] },
  { title: "Level under the vehicle", unit: "", leastTop: 1, series: [
    { label: "level", field: "level", colour: "#d9622b", fills: true }] },
  { title: "Error", unit: " m", leastTop: 1, series: [
    { label: "stated", field: "stated_m", colour: "#9a8fb8", fills: true },
    { label: "true", field: "error_m", colour: "#d6336c" }] },
  { title: "Radius of full detail", unit: " m", leastTop: 1, most: 3 * Math.max(...known("radius_m")) || undefined, series: [
    { label: "held", field: "detail_radius_m", colour: "#2f9d5f", fills: true },
    { label: "wanted", field: "radius_m", colour: "#d9622b" }] },
  { title: "Reads", unit: "", leastTop: 1, series: [
    { label: "in this step", field: "reads", colour: "#5c8f9e", fills: true }] },
];

/** Text goes in as text, never as markup.
 * @param {Element} parent @param {string} tag @param {string} [text] @param {string} [swatch] @returns {any} */
function add(parent, tag, text = "", swatch) {
  const element = parent.appendChild(document.createElement(tag));
  if (swatch) add(element, "i").style.background = swatch;
  element.append(text);
  return element;
}

/** @param {number} seconds */
function clock(seconds) {
  const two = (/** @type {number} */ part) => String(Math.floor(part % 60)).padStart(2, "0");
  return `${Math.floor(seconds / 3600)}:${two(seconds / 60)}:${two(seconds)}`;
}

/** @param {number} value */
const figure = (value) => value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 10 ? 2 : 0 });

/** @param {number} level @param {number} [opacity] */
const levelColour = (level, opacity = 1) => `rgb(${flight.colours[level].join(" ")} / ${opacity})`;

/** Clears a canvas at the screen's resolution.
 * @param {HTMLCanvasElement} canvas @returns {[CanvasRenderingContext2D, number, number]} */
function begin(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  pen.lineJoin = "round";
  return [pen, width, height];
}

/** @param {CanvasRenderingContext2D} pen @param {string} colour @param {number} width @param {number[][]} points */
function line(pen, colour, width, points) {
  pen.beginPath();
  points.forEach(([x, y]) => pen.lineTo(x, y));
  [pen.strokeStyle, pen.lineWidth] = [colour, width];
  pen.stroke();
}

/** @param {number} now @param {number[][]} resident coarsest first */
function drawMap(now, resident) {
  const [pen, width, height] = begin(byId("map"));
  const [left, top, right, bottom] = flight.area;
  const at = /** @type {Record<string, number>} */ (moments[now]);
  const whole = Math.min(width / ((right - left) * xCellM), height / ((bottom - top) * yCellM));
  const close = Math.min(width, height) / (6 * Math.max(at.radius_m, flight.tile_cells * xCellM));
  const follows = byId("follow").checked;
  const pixelsAMetre = follows ? Math.max(whole, close) : whole;
  const [middleX, middleY] = follows ? [at.x, at.y] : [(left + right) / 2, (top + bottom) / 2];
  const pixel = (/** @type {any} */ x, /** @type {any} */ y) =>
    [width / 2 + (x - middleX) * xCellM * pixelsAMetre, height / 2 + (y - middleY) * yCellM * pixelsAMetre];
  /** @type {(x0: number, y0: number, x1: number, y1: number) => [number, number, number, number]} */
  const box = (x0, y0, x1, y1) => {
    const [[a, b], [c, d]] = [pixel(x0, y0), pixel(x1, y1)];
    return [a, b, c - a, d - b];
  };

  pen.rect(...box(left, top, right, bottom));
  pen.clip();
  for (const [level, column, row] of resident) {
    const span = flight.tile_cells * 2 ** level;
    const tile = box(column * span, row * span, (column + 1) * span, (row + 1) * span);
    [pen.fillStyle, pen.strokeStyle] = [levelColour(level), "#000"];
    pen.fillRect(...tile);
    pen.strokeRect(...tile);
  }
  // The tiles go down opaque, finest on top, so that each place has the colour of one level.
  // The relief then lends its light, and just enough of its colour to show voids.
  for (const [blend, opacity] of /** @type {const} */ ([["luminosity", 0.8], ["source-over", 0.3]])) {
    [pen.globalCompositeOperation, pen.globalAlpha] = [blend, opacity];
    pen.drawImage(picture, ...box(left, top, right, bottom));
  }
  pen.globalAlpha = 1;

  const path = moments.map(({ x, y }) => pixel(x, y));
  line(pen, "#0008", 3.5, path);
  line(pen, "#fff9", 1.5, path);
  line(pen, "#fff", 2.5, path.slice(0, now + 1));
  const [x, y] = path[now];
  for (const [radius, fill] of /** @type {const} */ ([[Math.max(at.radius_m, 0) * pixelsAMetre, "#fff2"], [4.5, "#1c64c8"]])) {
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [fill, "#fff", 2];
    pen.fill();
    pen.stroke();
  }

  const [edgeX, edgeY] = [Math.max(pixel(left, bottom)[0], 0) + 12, Math.min(pixel(left, bottom)[1], height) - 12];
  const barM = 10 ** Math.floor(Math.log10(width / 3 / pixelsAMetre));
  const bar = [[edgeX, edgeY], [edgeX + barM * pixelsAMetre, edgeY]];
  [pen.shadowColor, pen.shadowBlur, pen.fillStyle] = ["#000", 4, "#fff"];
  line(pen, "#fff", 3, bar);
  pen.fillText(barM < 1000 ? `${barM} m` : `${barM / 1000} km`, edgeX, edgeY - 6);
}

const AXIS_PIXELS = 46;

/** @param {Chart} chart @param {HTMLElement} frame @param {number} now */
function drawChart({ title, unit, series, leastTop, most = Infinity }, frame, now) {
  const caption = /** @type {Element} */ (frame.firstElementChild);
  caption.replaceChildren();
  add(caption, "b", title);
  for (const { label, field, colour } of series) {
    const value = moments[now][field];
    add(caption, "span", `${label} ${value === null ? "–" : figure(value) + unit}`, colour);
  }

  const [pen, width, fullHeight] = begin(/** @type {HTMLCanvasElement} */ (frame.lastElementChild));
  const hasTimes = !frame.nextElementSibling;
  const height = fullHeight - (hasTimes ? 18 : 0);
  const values = series.flatMap(({ field }) => known(field)).concat(leastTop ? [0, leastTop] : []);
  const low = Math.floor(values.length ? Math.min(...values) : 0);
  const high = Math.max(Math.ceil(Math.min(Math.max(...values), Math.max(most, 1))), low + 1);
  const x = (/** @type {number} */ nth) => AXIS_PIXELS + (width - AXIS_PIXELS - 1) * nth / Math.max(moments.length - 1, 1);
  const y = (/** @type {number} */ value) => height - 6 - (height - 12) * (Math.min(value, high) - low) / (high - low);
  const style = getComputedStyle(frame);

  [pen.fillStyle, pen.textAlign, pen.textBaseline] = [style.getPropertyValue("--faint"), "right", "middle"];
  for (const value of [low, high]) {
    pen.fillText(figure(value), AXIS_PIXELS - 6, y(value));
    line(pen, style.getPropertyValue("--line"), 1, [[x(0), y(value)], [width, y(value)]]);
  }
  for (const quarter of hasTimes ? [0, 1, 2, 3, 4] : []) {
    const nth = Math.round((moments.length - 1) * quarter / 4);
    pen.textAlign = quarter === 4 ? "right" : "center";
    pen.fillText(clock(moments[nth].time_s ?? 0), x(nth), height + 8);
  }
  for (const { field, colour, fills } of series) {
    /** @type {number[][][]} Unknown values break the line. */
    const runs = [[]];
    moments.forEach(({ [field]: value }, nth) => value === null ? runs.push([]) : runs[runs.length - 1].push([x(nth), y(value)]));
    for (const run of runs.filter((points) => points.length)) {
      line(pen, colour, 1.25, run);
      if (!fills) continue;
      pen.lineTo(run[run.length - 1][0], y(low));
      pen.lineTo(run[0][0], y(low));
      pen.fillStyle = `${colour}55`;
      pen.fill();
    }
  }
  line(pen, style.getPropertyValue("--ink"), 1, [[x(now), 0], [x(now), height]]);
}

function draw() {
  const now = slider.valueAsNumber;
  const resident = stays.filter(([, , , since, until]) => since <= now && now < until);
  byId("clock").textContent = clock(moments[now].time_s ?? 0);
  drawMap(now, resident);
  charts.forEach((chart, nth) => drawChart(chart, byId("charts").children[nth], now));
  const legend = byId("legend");
  legend.replaceChildren();
  add(legend, "li", `${resident.length} of ${flight.slots} slots:`);
  for (const level of flight.colours.keys()) {
    const count = resident.filter((stay) => stay[0] === level).length;
    if (count) add(legend, "li", `level ${level} × ${count}`, levelColour(level));
  }
}

let player = 0;

/** @param {boolean} plays */
function setPlaying(plays) {
  clearInterval(player);
  byId("play").textContent = plays ? "Pause" : "Play";
  player = plays ? setInterval(() => {
    const before = slider.value;
    slider.stepUp();
    if (slider.value === before) slider.value = 0;
    draw();
  }, 40) : 0;
}

document.title = `Flight over ${flight.name}`;
byId("name").textContent = flight.name;
for (const [heading, text] of flight.rows) {
  add(byId("summary"), "dt", heading);
  add(byId("summary"), "dd", text);
}
for (const { title } of charts) {
  const frame = add(byId("charts"), "figure");
  add(frame, "figcaption");
  const canvas = add(frame, "canvas");
  [canvas.role, canvas.ariaLabel] = ["img", `${title} over time`];
  canvas.onpointerdown = canvas.onpointermove = (/** @type {PointerEvent} */ event) => {
    if (!event.buttons) return;
    slider.value = slider.max * (event.offsetX - AXIS_PIXELS) / (canvas.clientWidth - AXIS_PIXELS);
    draw();
  };
}
[slider.max, slider.step] = [moments.length - 1, stride];
slider.value = slider.max * 0.15;
byId("play").onclick = () => setPlaying(!player);
slider.oninput = byId("follow").onchange = onresize = picture.onload = draw;
picture.src = flight.picture;
