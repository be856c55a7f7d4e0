// One live graph. vis-network holds the nodes and does the dragging and zooming. Edges follow the
// kernel's routes, but for those of a node being dragged, which vis-network draws itself.

import { DataSet, Network } from "./vis-network.js";
import { element, isDark } from "./dom.js";
import { paint } from "./marks.js";

const TALLEST = 620;
const SHORTEST = 120;
const DIMMED = 0.15;
const STEP = 30;
const ARROWHEAD = { enabled: true, scaleFactor: 0.55 };
const GONE = { marks: [], extent: [0, 0] }; // a node on its way out may be drawn once more
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const HELP =
  "Drag nodes or the background. Click a node to see only its edges. Once the graph has the " +
  "focus, the wheel or + and - zoom, 0 fits, the arrows pan, N picks the next node and " +
  "Shift+arrows move it.";

export class Graph {
  constructor(onMove) {
    this.onMove = onMove;
    this.nodes = new DataSet();
    this.edges = new DataSet();
    this.pane = { nodes: [], edges: [] };
    this.caption = element("figcaption.caption");
    this.canvas = element("div.canvas", {
      tabindex: 0,
      role: "application",
      "aria-description": HELP,
      onkeydown: (event) => this.press(event),
    });
    this.element = element("figure.pane", {}, this.caption, this.canvas);
    // The wheel scrolls the notebook, until the graph is clicked.
    const guard = (event) =>
      event.ctrlKey || this.canvas.matches(":focus") || event.stopPropagation();
    this.canvas.addEventListener("wheel", guard, { capture: true });
    this.canvas.addEventListener(
      "pointerdown",
      () => this.canvas.focus({ preventScroll: true }),
      true,
    );
    this.canvas.network = this.network = this.createNetwork();
    this.resizing = new ResizeObserver(() => this.followWidth());
    this.resizing.observe(this.element);
  }

  createNetwork() {
    const network = new Network(
      this.canvas,
      { nodes: this.nodes, edges: this.edges },
      {
        autoResize: false,
        physics: false,
        layout: { improvedLayout: false },
        interaction: { selectConnectedEdges: false, zoomSpeed: 0.6 },
      },
    );
    this.canvas.firstChild.removeAttribute("tabindex");
    network.on("beforeDrawing", (context) => this.paintEdges(context));
    network.on("select", ({ nodes }) => this.pick(nodes[0]));
    network.on("dragStart", ({ nodes }) => nodes.length && this.loosen(nodes[0]));
    network.on("dragEnd", ({ nodes }) => nodes.length && this.drop(nodes[0]));
    return network;
  }

  show(pane, { area, font }) {
    Object.assign(this, { pane, area, font, loose: undefined });
    this.byId = new Map(pane.nodes.map((node) => [node.id, node]));
    this.caption.textContent = pane.caption;
    this.canvas.classList.toggle("alloy-empty", !pane.nodes.length);
    this.canvas.setAttribute("aria-label", `Graph of ${pane.nodes.length} atoms`);
    const ctxRenderer = (drawing) => this.nodeRenderer(drawing);
    const nodes = pane.nodes.map(({ id, x, y }) => ({ id, x, y, shape: "custom", ctxRenderer }));
    if (this.edges.length) this.edges.clear();
    this.nodes.remove(this.nodes.getIds().filter((id) => !this.byId.has(id)));
    this.nodes.update(nodes);
    if (!this.isAllInView() && !this.isZoomedIn()) this.reframe();
    this.pick(this.byId.has(this.picked) ? this.picked : undefined);
    // vis-network learns a custom node's size by drawing it, and uses it after the next update.
    this.nodes.update(nodes);
  }

  nodeRenderer({ ctx, id, x, y }) {
    const { marks, extent } = this.byId.get(id) ?? GONE;
    const drawNode = () => {
      ctx.save();
      ctx.translate(x, y);
      if (this.near && !this.near.has(id)) ctx.globalAlpha = 2 * DIMMED;
      paint(ctx, marks, this.font);
      ctx.restore();
    };
    return { drawNode, nodeDimensions: { width: extent[0], height: extent[1] } };
  }

  paintEdges(context) {
    context.save();
    for (const layer of ["marks", "labelMarks"]) {
      for (const edge of this.pane.edges) {
        if (touches(edge, this.loose)) continue;
        context.globalAlpha = this.near && !touches(edge, this.picked) ? DIMMED : 1;
        paint(context, edge[layer], this.font);
      }
    }
    context.restore();
  }

  pick(id) {
    this.picked = id;
    const edges = this.pane.edges.filter((edge) => touches(edge, id));
    this.near = id && new Set([id, ...edges.flatMap((edge) => [edge.from, edge.to])]);
    this.network.redraw();
  }

  loosen(id) {
    this.loose = id;
    const font = { color: getComputedStyle(this.canvas).color, size: 12, strokeWidth: 0 };
    const edges = this.pane.edges.filter((edge) => touches(edge, id));
    this.edges.clear();
    this.edges.add(
      edges.map(({ marks, labelMarks, ...edge }) => ({
        ...edge,
        font,
        arrows: { to: ARROWHEAD, from: { ...ARROWHEAD, enabled: edge.arrows.includes("from") } },
        color: marks.at(-1).stroke?.[+isDark()] ?? marks.at(-1).fill[+isDark()],
      })),
    );
  }

  drop(id) {
    this.network.unselectAll();
    this.onMove(id, this.network.getPosition(id));
  }

  followWidth() {
    const width = this.element.clientWidth;
    if (width && width !== this.width) this.reframe();
  }

  // The view that the graph takes when no one has asked for another.
  reframe() {
    this.fit();
  }

  // The whole drawing, at no more than its natural size.
  fit() {
    this.width = this.element.clientWidth;
    if (!this.width || !this.area) return;
    const [x, y, width, height] = this.area;
    this.fitted = Math.min(1, this.width / width, (this.tallest ?? TALLEST) / height);
    this.look({ x, y }, this.fitted);
  }

  // Makes the canvas as tall as the drawing is at this scale, and keeps the view inside the drawing.
  look(centre, scale) {
    const [x, y, width, height] = this.area;
    const tall = Math.min(height * scale, this.tallest ?? TALLEST);
    this.height = Math.ceil(Math.max(tall, SHORTEST));
    this.network.setOptions({ width: `${this.width}px`, height: `${this.height}px` });
    this.network.setSize(`${this.width}px`, `${this.height}px`);
    const inside = (at, middle, spare) =>
      middle + Math.sign(at - middle) * Math.min(Math.abs(at - middle), Math.max(spare, 0) / 2);
    const position = {
      x: inside(centre.x, x, width - this.width / scale),
      y: inside(centre.y, y, height - this.height / scale),
    };
    this.network.moveTo({ position, scale });
  }

  isAllInView() {
    const [x, y, width, height] = this.area;
    const centre = this.network.getViewPosition();
    const scale = this.network.getScale();
    return (
      (2 * Math.abs(x - centre.x) + width) * scale <= this.width + 16 &&
      (2 * Math.abs(y - centre.y) + height) * scale <= this.height + 16
    );
  }

  isZoomedIn() {
    return this.network.getScale() > 1.01 * this.fitted;
  }

  zoom(factor) {
    this.network.moveTo({ scale: this.network.getScale() * factor });
  }

  press(event) {
    const arrow = ARROWS[event.key];
    const keys = {
      "+": () => this.zoom(1.25),
      "=": () => this.zoom(1.25),
      "-": () => this.zoom(0.8),
      0: () => this.fit(),
      n: () => this.pickNext(),
      Escape: this.picked !== undefined && (() => this.pick(undefined)),
    };
    const act = arrow ? () => this.shift(arrow, event.shiftKey) : keys[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  }

  pickNext() {
    const ids = [...this.byId.keys()];
    this.pick(ids[ids.indexOf(this.picked) + 1]);
  }

  shift([right, down], movesNode) {
    const moved = ({ x, y }, step) => ({ x: x + step * right, y: y + step * down });
    if (movesNode && this.picked) {
      this.onMove(this.picked, moved(this.network.getPosition(this.picked), STEP));
    } else {
      const step = STEP / this.network.getScale();
      this.network.moveTo({ position: moved(this.network.getViewPosition(), step) });
    }
  }

  dispose() {
    this.resizing.disconnect();
    this.network.destroy();
    this.element.remove();
  }
}

function touches(edge, id) {
  return edge.from === id || edge.to === id;
}
