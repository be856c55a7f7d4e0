// The live stepper. It draws the views of widgets/view.py, and sends each click to the kernel.

import { button, copyCell, download, element, isDark, leaveOnEscape, refill } from "./dom.js";
import { Graph } from "./graph.js";
import { swatch } from "./marks.js";
import { StateBrowser } from "./states.js";
import { tableView, treeView } from "./tables.js";
import { logView, projectionView, timelineView } from "./timeline.js";

const WIDEST_BESIDE_A_TABLE = 520;
const MOVES = [
  ["configuration", "Configuration", "Other values for what never changes"],
  ["trace", "Trace", "The same configuration, another trace"],
  ["initial", "Initial state", "The same configuration, another first state"],
  ["fork", "Fork", "The same up to this state, then another step"],
];

export function mount(model, el, life) {
  const id = Math.random();
  const send = (action, details) => {
    stepper.setBusy(action === "next" || action === "move");
    model.send({ action, ...details });
  };
  const View = model.get("shows_states") ? StateBrowser : Stepper;
  const stepper = new View(send, (kind) => send("download", { kind, for: id }));
  const closed = new Promise((resolve) => life.addEventListener("abort", resolve));
  const receive = (message) => {
    if (message.file && message.for === id) {
      if (message.file.cell) copyCell(message.file.cell, stepper.parts.copied);
      else download(message.file);
    }
    if (!message.view) return;
    if (el.firstChild !== stepper.element) el.replaceChildren(stepper.element);
    // The Lab extension listens, to swap the widget in and to keep the saved picture current.
    const detail = { saved: message.saved, closed };
    el.dispatchEvent(new CustomEvent("alloy-shown", { bubbles: true, detail }));
    stepper.show(message.view);
  };
  const themes = new MutationObserver(() => stepper.followTheme());
  themes.observe(document.body, { attributeFilter: ["data-jp-theme-light", "class"] });
  model.on("msg:custom", receive);
  closed.then(() => {
    model.off("msg:custom", receive);
    themes.disconnect();
    stepper.graphs.forEach((graph) => graph.dispose());
  });
  send("open");
}

// A long line wraps under its own indent, and what stands between backticks is set as code.
function explanationLine(line) {
  const text = line.trimStart();
  const pieces = text.split("`").map((piece, at) => (at % 2 ? element("code", {}, piece) : piece));
  return element("div", { style: `margin-left: ${line.length - text.length}ch` }, pieces);
}

class Stepper {
  constructor(send, save) {
    Object.assign(this, { send, save, graphs: [], opened: new Set() });
    const names =
      "heading explanation stale toolbar status timeline graphs tables tree legend tools copied lit gone answer facts";
    const parts = Object.fromEntries(
      names.split(" ").map((name) => [name, element(`div.${name}`)]),
    );
    parts.status.setAttribute("role", "status");
    parts.copied.setAttribute("aria-live", "polite");
    parts.answer.setAttribute("aria-live", "polite");
    this.parts = parts;
    const query = element("input.query", {
      type: "text",
      spellcheck: false,
      placeholder: "Evaluate an expression in this instance",
      "aria-label": "Evaluate",
      onkeydown: ({ key }) => key === "Enter" && send("evaluate", { text: query.value }),
      oninput: () => query.value || send("evaluate", { text: "" }),
    });
    this.element = element(
      "div.stepper",
      { onkeydown: leaveOnEscape },
      [parts.heading, parts.stale, parts.toolbar, parts.status, parts.timeline],
      element(
        "div.frame",
        {},
        element("div.panels", {}, parts.graphs, parts.tables, parts.tree),
        element("div.footer", {}, parts.legend, parts.tools),
      ),
      [parts.copied, parts.lit, parts.gone, query, parts.answer, parts.explanation, parts.facts],
    );
  }

  show(view) {
    const { parts, send } = this;
    this.view = view;
    this.panels ??= {
      Graph: true,
      Table: view.area[2] < WIDEST_BESIDE_A_TABLE && !view.timeline,
      Tree: false,
    };
    this.dark = isDark();
    this.element.classList.toggle("alloy-dark", this.dark);
    this.setBusy(false);
    this.showHeading(view.heading);
    refill(
      parts.stale,
      view.isStale &&
        "The module has changed since this command ran. Run it again for a current verdict.",
    );
    refill(
      parts.toolbar,
      view.timeline?.log ? logView(view.timeline.log, send) : this.stepping(),
      view.isTemporal && !view.timeline.log && this.moves(),
      this.panelSwitches(),
      this.downloads(),
    );
    refill(parts.status, view.status);
    refill(parts.timeline, view.timeline && timelineView(view.timeline, send));
    refill(parts.tables, this.panels.Table && tableView(view.tables));
    refill(parts.tree, this.panels.Tree && treeView(view.tables, this.opened));
    refill(parts.legend, this.panels.Graph && view.legend.map((entry) => this.legendEntry(entry)));
    refill(
      parts.tools,
      projectionView(view.projections, send),
      this.panels.Graph && [this.graphTools(), this.themeTools()],
    );
    refill(parts.copied);
    refill(parts.lit, view.isLit && "In yellow: the atoms and tuples behind the explanation below.");
    refill(parts.gone, view.gone && `Gone since the last one shown: ${view.gone}`);
    refill(parts.answer, view.answer?.text);
    parts.answer.classList.toggle("alloy-failed", Boolean(view.answer?.failed));
    this.showGraphs(this.panels.Graph ? view.panes : []);
  }

  setBusy(isBusy) {
    this.element.setAttribute("aria-busy", isBusy);
  }

  followTheme() {
    if (this.view && this.dark !== isDark()) this.show(this.view);
  }

  showHeading({ verdict, command, colour, remarks, explanation, facts }) {
    const { parts } = this;
    const lines = remarks.map((remark) => element("div.remark", {}, remark));
    parts.heading.style.borderColor = colour;
    refill(parts.heading, element("b", {}, verdict), element("span.command", {}, command), lines);
    refill(parts.explanation, explanation && explanation.split("\n").map(explanationLine));
    if (parts.facts.firstChild) return;
    const summary = element("summary", {}, `Facts in force (${facts.length})`);
    const list = facts.map(([cell, text]) => element("div.fact", {}, `${cell}: ${text}`));
    refill(parts.facts, facts.length > 0 && element("details", {}, summary, list));
  }

  showGraphs(panes) {
    const onMove = (node, { x, y }) => this.send("drag", { node, x, y });
    this.graphs.splice(panes.length).forEach((graph) => graph.dispose());
    while (this.graphs.length < panes.length) {
      this.graphs.push(new Graph(onMove));
      this.parts.graphs.append(this.graphs.at(-1).element);
    }
    this.parts.graphs.hidden = !panes.length;
    panes.forEach((pane, at) => this.graphs[at].show(pane, this.view));
    if (this.refit) this.graphs.forEach((graph) => graph.fit());
    this.refit = false;
  }

  stepping() {
    const { view, send } = this;
    return element(
      "span.group",
      {},
      button("Previous", () => send("previous"), { off: !view.hasPrevious }),
      element("span.counter", {}, view.counter),
      button("Next", () => send("next"), { off: !view.hasNext, kind: "button.primary" }),
    );
  }

  moves() {
    const buttons = MOVES.map(([move, text, title]) =>
      button(text, () => this.send("move", { move }), { title }),
    );
    return element("span.group", {}, element("span.remark", {}, "Another"), buttons);
  }

  panelSwitches() {
    const toggle = (name) => {
      this.panels[name] = !this.panels[name];
      if (!Object.values(this.panels).some(Boolean))
        this.panels[name === "Graph" ? "Table" : "Graph"] = true;
      this.show(this.view);
    };
    const switches = Object.entries(this.panels).map(([name, pressed]) =>
      button(name, () => toggle(name), { pressed }),
    );
    return element("span.group.switches", { role: "group", "aria-label": "Views" }, switches);
  }

  downloads() {
    const link = (kind, title) =>
      button(`↓ ${kind}`, () => this.save(kind.toLowerCase()), {
        title,
        label: `Download ${kind}`,
      });
    return element(
      "span.group",
      {},
      link("SVG", "Download the picture"),
      link("XML", "Download the instance, for the Alloy Analyzer"),
      button("Copy example", () => this.save("example"), {
        title: "Copy this instance as an %%example cell",
      }),
    );
  }

  themeTools() {
    const copy = () => copyCell(this.view.themeCell, this.parts.copied);
    return element(
      "span.group",
      {},
      button("Copy theme", copy, { title: "Copy these settings as a %theme cell" }),
      button("↓ .thm", () => this.save("thm"), {
        title: "Download these settings as a theme file",
        label: "Download theme",
      }),
    );
  }

  legendEntry({ key, text, hidden, marks }) {
    return button([swatch(marks), text], () => this.send("hide", { key, hidden: !hidden }), {
      kind: "entry",
      key,
      pressed: !hidden,
      title: `${hidden ? "Show" : "Hide"} ${key}`,
    });
  }

  graphTools() {
    const each = (act) => () => this.graphs.forEach(act);
    const rearrange = () => {
      this.refit = true;
      this.send("rearrange");
    };
    return element(
      "span.group",
      {},
      button(
        "−",
        each((graph) => graph.zoom(0.8)),
        { label: "Zoom out", title: "Zoom out" },
      ),
      button(
        "+",
        each((graph) => graph.zoom(1.25)),
        { label: "Zoom in", title: "Zoom in" },
      ),
      button(
        "Fit",
        each((graph) => graph.fit()),
        { title: "Show the whole graph" },
      ),
      button("Rearrange", rearrange, { title: "Lay the graph out afresh" }),
    );
  }
}
