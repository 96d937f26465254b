// Draws each <figure class="chart"> from the JSON in it. A click on a bar opens its records.

const SCREEN = getComputedStyle(document.documentElement);
const DARK = matchMedia("(prefers-color-scheme: dark)");
const PICTURE_WIDTH = 900;

// Plotly reads tags in any text, and a label may be a site's own words.
const escaped = (text) => text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);

function shortened(text, width) {
  let used = 0;
  const kept = [...text].filter((sign) => (used += sign.charCodeAt(0) > 0x2e80 ? 13 : 7) <= width);
  return kept.length < [...text].length ? `${kept.slice(0, -1).join("")}…` : text;
}

function trace(chart, series, colour) {
  const places = chart.labels.map((_, place) => place);
  const colours = series.colours.map(colour);
  const shared = {
    name: escaped(series.name),
    customdata: series.links,
    hovertext: chart.labels.map((label, at) => escaped(`${label} · ${series.name} ${series.values[at].toLocaleString("en")}`)),
    hoverinfo: "text",
    marker: { color: colours.length > 1 ? colours : colours[0], size: 6 },
  };
  if (chart.shape === "lines") return { ...shared, x: places, y: series.values, mode: "lines+markers", cliponaxis: false, line: { width: 2 } };
  if (chart.shape === "columns") return { ...shared, type: "bar", x: places, y: series.values };
  const text = series.values.map((value) => value.toLocaleString("en"));
  return { ...shared, type: "bar", orientation: "h", x: series.values, y: places, text, textposition: "outside", cliponaxis: false };
}

function axes(chart, colour, width) {
  const places = chart.labels.map((_, place) => place);
  const fixed = { fixedrange: true, automargin: true, zeroline: false, showgrid: false };
  const values = chart.series.flatMap((series) => series.values);
  if (chart.shape === "bars") {
    const ticktext = chart.labels.map((label) => escaped(shortened(label, width * 0.42)));
    const yaxis = { ...fixed, tickvals: places, ticktext, ticklabelstandoff: 8, range: [places.length - 0.5, -0.5] };
    return { xaxis: { ...fixed, visible: false, range: [0, Math.max(...values) * 1.18] }, yaxis };
  }
  const every = Math.ceil(places.length / Math.max(2, Math.floor(width / 105)));
  const tickvals = places.filter((place) => place % every === 0);
  const heights = chart.shape === "lines" ? values : places.map((at) => chart.series.reduce((sum, series) => sum + series.values[at], 0));
  const scale = Math.max(...heights) < 5 ? { dtick: 1, range: [0, 4.2] } : { rangemode: "tozero", nticks: 6 };
  const room = Math.max(0.6, (7 - places.length) / 2); // or one lone column would fill the chart
  return {
    xaxis: { ...fixed, tickvals, ticktext: tickvals.map((place) => chart.labels[place]), tickangle: 0, ticklabelstandoff: 4, range: [-room, places.length - 1 + room] },
    yaxis: { ...fixed, showgrid: true, gridcolor: colour("line"), tickformat: ",d", ticklabelstandoff: 6, ...scale },
  };
}

function figureOf(chart, colour, width) {
  const layout = {
    ...axes(chart, colour, width),
    barmode: "stack",
    bargap: chart.shape === "bars" ? 0.36 : 0.22,
    hovermode: chart.shape === "bars" ? "y" : "closest",
    hoverlabel: { bgcolor: colour("text"), bordercolor: colour("text"), font: { color: colour("card") } },
    dragmode: false,
    showlegend: chart.series.length > 1 || chart.series[0].colours[0] !== "accent" && chart.shape !== "bars",
    legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom", traceorder: "normal" },
    margin: { t: 6, r: 12, b: 6, l: 6 },
    font: { family: getComputedStyle(document.body).fontFamily, size: 13, color: colour("muted") },
    paper_bgcolor: colour("card"),
    plot_bgcolor: colour("card"),
  };
  return { data: chart.series.map((series) => trace(chart, series, colour)), layout };
}

// A picture is for a document, so it has the light colours, and says what it shows.
function download(chart, height) {
  const figure = figureOf(chart, (name) => SCREEN.getPropertyValue(`--paper-${name}`).trim(), PICTURE_WIDTH);
  const top = figure.layout.showlegend ? 128 : 88;
  const subject = document.querySelector("[data-subject]")?.dataset.subject;
  figure.layout.margin = { t: top, r: 32, b: chart.shape === "bars" ? 24 : 48, l: 48 };
  figure.layout.title = { text: escaped(subject ? `${chart.title} · ${shortened(subject, 440)}` : chart.title), subtitle: { text: escaped(chart.note) }, font: { size: 18 }, x: 0.03, y: 1, yanchor: "top", pad: { t: 28 } };
  Plotly.downloadImage(figure, { format: "png", filename: chart.title, width: PICTURE_WIDTH, height: height + top + 60, scale: 2 });
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The same figures and links for a keyboard or a screen reader, and to copy.
function tableOf(chart) {
  const cell = (series, at) => element("td", { className: "figure" }, element("a", { href: series.links[at] }, series.values[at].toLocaleString("en")));
  const row = (label, at) => element("tr", {}, element("th", { scope: "row" }, label), ...chart.series.map((series) => cell(series, at)));
  const head = element("tr", {}, element("td"), ...chart.series.map((series) => element("th", { className: "figure" }, series.name)));
  return element("table", {}, element("thead", {}, head), element("tbody", {}, ...chart.labels.map(row)));
}

async function start(figure) {
  const chart = JSON.parse(figure.querySelector("script").textContent);
  const plot = figure.querySelector(".plot");
  const table = figure.querySelector(".chart-table");
  const height = plot.clientHeight;
  const draw = () => {
    if (plot.hidden) return undefined;
    const { data, layout } = figureOf(chart, (name) => SCREEN.getPropertyValue(`--${name}`).trim(), plot.clientWidth);
    return Plotly.react(plot, data, { ...layout, width: plot.clientWidth, height }, { displayModeBar: false });
  };
  await draw();
  plot.on("plotly_click", ({ points }) => location.assign(points[0].customdata));
  new ResizeObserver(draw).observe(plot);
  DARK.addEventListener("change", draw);
  figure.querySelector("[data-picture]").addEventListener("click", () => download(chart, height));
  figure.querySelector("[data-table]").addEventListener("click", ({ currentTarget }) => {
    table.replaceChildren(tableOf(chart));
    [table.hidden, plot.hidden] = [plot.hidden, table.hidden];
    currentTarget.setAttribute("aria-pressed", plot.hidden);
  });
}

document.querySelectorAll("figure.chart").forEach(start);
