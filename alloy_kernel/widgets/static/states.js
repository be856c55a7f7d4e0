// The live graph of reachable states. It draws the views of widgets/state_graph.py.

import { button, element, isDark, leaveOnEscape, refill } from "./dom.js";
import { Graph } from "./graph.js";
import { swatch } from "./marks.js";

const READABLE = 0.8; // the least scale at which a graph opens

// The kernel highlights the picked state, so this graph does not dim the others.
class StateGraph extends Graph {
  tallest = 900;
  path = [];

  // A graph too large to read whole opens on the path in the table, or else on the first state.
  reframe() {
    this.fit();
    if (!(this.fitted < READABLE) || !this.width) return;
    const path = this.path.map((state) => this.byId.get(String(state))).filter(Boolean);
    const nodes = path.length ? path : this.pane.nodes.slice(0, 1);
    // The middle of the path, but never so far from its end that the end is out of view.
    const middle = (axis, room) => {
      const all = nodes.map((node) => node[axis]);
      const reach = (0.35 * room) / READABLE;
      const centre = (Math.min(...all) + Math.max(...all)) / 2;
      return Math.min(Math.max(centre, all.at(-1) - reach), all.at(-1) + reach);
    };
    this.look({ x: middle("x", this.width), y: middle("y", this.tallest) }, READABLE);
  }

  pick(id) {
    if (id !== this.picked) this.onPick(id === undefined ? null : Number(id));
    this.picked = id;
  }
}

export class StateBrowser {
  constructor(send, save) {
    const names = "heading run graphs state picture legend tools copied".split(" ");
    const parts = Object.fromEntries(names.map((name) => [name, element(`div.${name}`)]));
    const graph = new StateGraph((node, { x, y }) => send("drag", { node, x, y }));
    graph.onPick = (state) => this.pick(state);
    const picture = new Graph(() => {});
    Object.assign(this, { send, save, parts, graphs: [graph, picture] });
    parts.graphs.append(graph.element);
    parts.picture.append(picture.element);
    parts.state.setAttribute("aria-live", "polite");
    this.element = element(
      "div.stepper",
      { onkeydown: leaveOnEscape },
      [parts.heading, parts.run],
      element(
        "div.frame",
        {},
        element("div.panels", {}, parts.graphs, element("div.aside", {}, parts.state, parts.picture)),
        element("div.footer", {}, parts.legend, parts.tools),
      ),
      parts.copied,
    );
  }

  show(view) {
    const { parts } = this;
    const [graph, picture] = this.graphs;
    this.view = view;
    this.dark = isDark();
    this.element.classList.toggle("alloy-dark", this.dark);
    parts.heading.style.borderColor = view.colour;
    const remarks = view.remarks.map((remark) => element("div.finding", {}, remark));
    refill(parts.heading, element("b", {}, view.verdict), element("span.command", {}, view.subject), remarks);
    refill(parts.run, view.run && this.runView(view.run));
    refill(parts.state, this.stateView(view.picked));
    refill(parts.legend, view.legend.map(({ text, marks }) => element("span.entry", {}, swatch(marks), text)));
    refill(parts.tools, this.tools(graph));
    refill(parts.copied);
    graph.picked = view.picked ? String(view.picked.state) : undefined;
    graph.path = view.run?.states ?? [];
    graph.show(view.pane, view);
    const drawing = view.picked?.picture;
    parts.picture.hidden = !drawing;
    if (drawing) {
      picture.show(drawing.pane, drawing);
      picture.fit();
    }
  }

  pick(state) {
    this.send("pick", { state });
  }

  setBusy() {}

  followTheme() {
    if (this.view && this.dark !== isDark()) this.show(this.view);
  }

  runView({ states, above, columns, rows, below }) {
    const line = (text) => element("div.code", {}, text);
    const row = ([[number], ...cells], at) => {
      const state = states[at + 1];
      const head = state === undefined ? number : button(number, () => this.pick(state), { title: `Show s${state}` });
      return element("tr", {}, element("th", { scope: "row" }, head), cells.map((cell) => element("td", {}, cell.map(line))));
    };
    const head = element("tr", {}, columns.map((text) => element("th", { scope: "col" }, text)));
    const table = element("table.table", {}, element("thead", {}, head), element("tbody", {}, rows.map(row)));
    return [...above.map(line), rows.length > 0 && table, ...below.map(line)];
  }

  stateView(picked) {
    if (!picked) return element("div.remark", {}, "Click a state to see it.");
    const { state, fault, values, steps, hidden, picture } = picked;
    const title = "Copy the path to this state as an %%example cell";
    const step = ([next, name]) => element("div", {}, button(`${name} → s${next}`, () => this.pick(next)));
    return [
      element("div", {}, element("b", {}, `State s${state}`), fault && element("span.badge.witness", {}, fault)),
      ...values.map((text) => element("div.code", {}, text)),
      ...steps.map(step),
      hidden > 0 && button("Draw its next states", () => this.send("reveal"), { kind: "button.primary" }),
      picture && button("Copy example", () => this.save("example"), { title }),
    ];
  }

  tools(graph) {
    return element(
      "span.group",
      {},
      button("−", () => graph.zoom(0.8), { label: "Zoom out", title: "Zoom out" }),
      button("+", () => graph.zoom(1.25), { label: "Zoom in", title: "Zoom in" }),
      button("Fit", () => graph.fit(), { title: "Show the whole graph" }),
      button("↓ SVG", () => this.save("svg"), { title: "Download the picture", label: "Download SVG" }),
    );
  }
}
