// The view of footprints. With no tile server, a grid and the table's places show where they lie.

const frame = document.getElementById("footprints");
const TURNS = [-360, 0, 360];
const NAMED_FROM_ZOOM = { area: 0, land: 3, province: 4, city: 5 };
const LAST_ZOOM_OF_AREAS = 2;

function asText(words) {
  return Object.assign(document.createElement("span"), { textContent: words });
}

function boundsOf([west, south, east, north]) {
  return L.latLngBounds([south, west], [north, east < west ? east + 360 : east]);
}

function drawShape(map, { edges, isBox, count, label, url }) {
  const look = { className: "footprint", weight: 1.5, interactive: Boolean(url) };
  // Boxes that span half the world pile up, and their tint would hide all else.
  const shape = isBox
    ? L.rectangle(boundsOf(edges), { ...look, fillOpacity: edges[2] - edges[0] > 90 ? 0.015 : 0.08 })
    : L.circleMarker([edges[1], edges[0]], { ...look, fillOpacity: 0.55, radius: 5 + Math.min(Math.log2(count) * 2, 12) });
  if (url) shape.bindTooltip(asText(label), { sticky: true }).on("click", () => location.assign(url));
  return shape.addTo(map);
}

function drawShapes(map, shapes) {
  // The smallest last, so that each can be pointed at.
  const area = ({ edges: [west, south, east, north] }) => (east - west) * (north - south);
  const drawn = new Map([...shapes].sort((a, b) => area(b) - area(a)).map((each) => [String(each.edges), drawShape(map, each)]));
  for (const row of document.querySelectorAll("[data-edges]")) {
    const element = drawn.get(String(row.dataset.edges.split(",").map(Number)))?.getElement();
    for (const [event, isOn] of [["mouseenter", true], ["focusin", true], ["mouseleave", false], ["focusout", false]]) {
      row.addEventListener(event, () => element?.classList.toggle("is-pointed", isOn));
    }
  }
}

function paintTile(map, places, { x, y, z }) {
  const tile = Object.assign(document.createElement("canvas"), { width: 512, height: 512 });
  const pen = tile.getContext("2d");
  const colours = getComputedStyle(frame);
  const at = (latitude, longitude) => map.project([latitude, longitude], z).subtract([x * 256, y * 256]);
  const step = [30, 30, 30, 15, 10, 5, 2][z] ?? 1;
  pen.scale(2, 2);
  pen.fillStyle = colours.getPropertyValue("--line");
  for (let degrees = -180; degrees < 180; degrees += step) {
    pen.fillRect(at(0, degrees).x, 0, 0.5, 256);
    if (Math.abs(degrees) < 85) pen.fillRect(0, at(degrees, 0).y, 256, 0.5);
  }
  pen.fillStyle = colours.getPropertyValue("--edge");
  for (const [, latitude, longitude, sort] of places) {
    const point = at(latitude, longitude);
    if (sort !== "area") pen.fill(new Path2D(`M${point.x - 2} ${point.y}a2 2 0 1 0 4 0a2 2 0 1 0 -4 0`));
  }
  return tile;
}

// The widest places come first, and a name is left out where one already stands.
function writeNames(map, places, layer) {
  const zoom = map.getZoom();
  const view = map.getBounds();
  const taken = [];
  layer.clearLayers();
  for (const [name, latitude, longitude, sort] of places) {
    if (zoom < NAMED_FROM_ZOOM[sort] || (sort === "area" && zoom > LAST_ZOOM_OF_AREAS)) continue;
    for (const spot of TURNS.map((turn) => [latitude, longitude + turn]).filter((each) => view.contains(each))) {
      const half = [name.length * (/[\u3400-\u9fff]/.test(name) ? 6 : 3.4) + 8, 12];
      const middle = map.latLngToContainerPoint(spot);
      const room = L.bounds(middle.subtract(half), middle.add(half));
      if (taken.some((other) => other.intersects(room))) continue;
      taken.push(room);
      const icon = L.divIcon({ className: `place-name ${sort}`, html: asText(name), iconSize: [0, 14], iconAnchor: [0, -5] });
      L.marker(spot, { icon, interactive: false, keyboard: false, pane: "names" }).addTo(layer);
    }
  }
}

async function drawGround(map) {
  const { places } = await (await fetch(frame.dataset.names)).json();
  const Ground = L.GridLayer.extend({ createTile: (coordinates) => paintTile(map, places, coordinates) });
  new Ground({ attribution: asText(frame.dataset.credit).innerHTML, zIndex: 0 }).addTo(map);
  map.createPane("names").style.zIndex = 300;
  const names = L.layerGroup().addTo(map);
  map.on("moveend", () => writeNames(map, places, names));
  writeNames(map, places, names);
}

function drawTiles(map, { url, credit }) {
  const layer = L.tileLayer(url, { attribution: asText(credit).innerHTML, referrerPolicy: "strict-origin" });
  let hasLoaded = false;
  layer.on("tileload", () => (hasLoaded = true)).once("load", () => hasLoaded || drawGround(map)).addTo(map);
}

function boxInView(map) {
  const view = map.getBounds();
  const wrapped = (longitude) => L.Util.wrapNum(longitude, [-180, 180], true);
  const [west, east] = view.getEast() - view.getWest() >= 360 ? [-180, 180] : [view.getWest(), view.getEast()].map(wrapped);
  const edges = [west, Math.max(view.getSouth(), -90), east, Math.min(view.getNorth(), 90)];
  return edges.map((degrees) => Number(degrees.toFixed(map.getZoom() > 7 ? 3 : 1))).join(",");
}

function show({ shapes, box, tiles }) {
  const map = L.map(frame, { minZoom: 1, maxZoom: 14, zoomControl: false, attributionControl: false });
  L.control.zoom({ zoomInTitle: frame.dataset.zoomIn, zoomOutTitle: frame.dataset.zoomOut }).addTo(map);
  L.control.attribution({ prefix: "Leaflet" }).addTo(map);
  const areas = (box ? [box] : shapes.map((shape) => shape.edges)).map(boundsOf);
  const isExact = box || shapes.some((shape) => shape.isBox);
  if (areas.length) map.fitBounds(areas.reduce((all, one) => all.extend(one)).pad(box ? 0 : 0.12), { maxZoom: isExact ? 9 : 4 });
  else map.setView([25, 100], 1);
  // A search across the antimeridian is shown east of it, where the footprints beyond must follow.
  const middle = map.getCenter().lng;
  for (const turn of box ? [-360, 360] : []) {
    const isNearer = ({ edges }) => Math.abs((edges[0] + edges[2]) / 2 + turn - middle) < 180;
    for (const shape of shapes.filter(isNearer)) drawShape(map, { ...shape, edges: shape.edges.map((n, i) => (i % 2 ? n : n + turn)) });
  }
  if (box) L.rectangle(boundsOf(box), { className: "searched", fill: false, dashArray: "5", weight: 1.5, interactive: false }).addTo(map);
  drawShapes(map, shapes);
  if (tiles?.url) drawTiles(map, tiles);
  else drawGround(map);
  document.getElementById("search-here")?.addEventListener("click", () => {
    const form = document.getElementById("map-filter");
    form.elements.box.value = boxInView(map);
    form.requestSubmit();
  });
}

if (frame) show(JSON.parse(document.getElementById("drawing").textContent));
