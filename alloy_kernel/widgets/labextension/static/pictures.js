// Shows an output's saved picture, and swaps in its widget for as long as that is alive. What the
// widget then shows is written back to the output, so that the saved notebook has it too.

import { NOTICE, PICTURE, outputsOf, withMark } from "./outdated.js";

const WIDGET = "application/vnd.jupyter.widget-view+json";
const HTML = "text/html";
const AHEAD_OF_WIDGETS = -100;
const KERNEL_GONE = ["restarting", "autorestarting", "dead"];

// Cells are run one at a time, since their order decides which declaration hides which.
async function runCells(app, panel, ids) {
  for (const id of ids) {
    const index = [...panel.model.cells].findIndex((cell) => cell.sharedModel.getId() === id);
    if (index < 0) continue;
    app.shell.activateById(panel.id);
    panel.content.deselectAll();
    panel.content.activeCellIndex = index;
    await app.commands.execute("notebook:run-cell");
  }
}

// An output made without this extension, or by an earlier release, also has the widget's own type.
// An HTML export would prefer that to the picture, and need the network for it.
function dropWidgetType(notebook) {
  for (const output of [...notebook.cells].flatMap(outputsOf)) {
    const { [WIDGET]: widget, ...data } = output.data;
    if (widget && data[PICTURE]) output.setData({ data });
  }
}

function rendererClass({ Panel, Widget }, app) {
  return class PictureRenderer extends Panel {
    constructor(panel) {
      super();
      this.addClass("alloy-picture");
      this.panel = panel;
      this.renderers = panel.content.rendermime;
      this.notice = new Widget();
      this.notice.addClass("alloy-notice");
      this.addWidget(this.notice);
      // Jupyter's own renderer, which sanitizes what is not trusted.
      this.still = this.renderers.createRenderer(HTML);
      this.addWidget(this.still);
      this.node.addEventListener("alloy-shown", ({ detail }) => this.goLive(detail));
      panel.sessionContext.kernelChanged.connect(this.checkChange, this);
      panel.sessionContext.statusChanged.connect(this.checkStatus, this);
    }

    async renderModel(model) {
      this.model = model;
      this.showNotice(model.data[PICTURE]);
      const id = model.data[PICTURE].model_id;
      if (id !== this.widgetId) {
        this.widgetId = id;
        this.tryWidget();
      }
      if (!this.still.isHidden) await this.still.renderModel(model);
    }

    showNotice({ isOutdated = false, run = [] }) {
      this.toggleClass("alloy-outdated", isOutdated);
      const button = Object.assign(document.createElement("button"), {
        className: "jp-mod-styled jp-mod-accept",
        textContent: "Run those cells, and this one again",
        onclick: () => runCells(app, this.panel, run),
      });
      this.notice.node.replaceChildren(isOutdated ? NOTICE : run.length ? button : "");
      this.notice.setHidden(!isOutdated && !run.length);
    }

    // A widget that is gone renders an error. That stays hidden, since it never says "shown".
    tryWidget() {
      this.goStill();
      this.factory = this.renderers.getFactory(WIDGET);
      if (!this.widgetId || !this.factory || !this.model.trusted) return;
      this.live = this.renderers.createRenderer(WIDGET);
      this.live.hide();
      this.addWidget(this.live);
      const data = { [WIDGET]: { model_id: this.widgetId } };
      this.live.renderModel(this.renderers.createModel({ data, trusted: true }));
    }

    goLive({ saved, closed }) {
      const { live, model } = this;
      if (live.isHidden) {
        live.show();
        this.still.hide();
        closed.then(() => this.live === live && this.goStill());
      }
      const picture = model.data[PICTURE];
      const shown = { ...saved, [PICTURE]: picture };
      const data = picture.isOutdated ? withMark(shown, true) : shown;
      if (data[HTML] !== model.data[HTML]) model.setData({ data });
    }

    goStill() {
      this.live?.dispose();
      this.live = null;
      if (this.still.isHidden) {
        this.still.show();
        this.still.renderModel(this.model);
      }
    }

    checkChange(_, { oldValue }) {
      if (oldValue) this.goStill();
    }

    checkStatus(_, status) {
      if (KERNEL_GONE.includes(status)) this.goStill();
      // After a reload, ipywidgets puts its real factory in place only once the kernel is there.
      else if (this.live?.isHidden && this.factory !== this.renderers.getFactory(WIDGET)) {
        this.tryWidget();
      }
    }
  };
}

export default async function ({ shared, own }) {
  const { INotebookTracker } = await shared("@jupyterlab/notebook");
  const widgets = await shared("@lumino/widgets");
  return {
    id: "alloy-kernel:pictures",
    description: "Shows Alloy's saved pictures, and their steppers while the kernel lives.",
    autoStart: true,
    requires: [INotebookTracker],
    activate(app, notebooks) {
      const PictureRenderer = rendererClass(widgets, app);
      const link = document.createElement("link");
      document.head.append(Object.assign(link, { rel: "stylesheet", href: own("style.css") }));
      const follow = (panel) => {
        const createRenderer = () => new PictureRenderer(panel);
        const factory = { safe: true, mimeTypes: [PICTURE], createRenderer };
        panel.content.rendermime.addFactory(factory, AHEAD_OF_WIDGETS);
        panel.context.saveState.connect((_, state) => {
          if (state === "started") dropWidgetType(panel.model);
        }, panel);
      };
      notebooks.forEach(follow);
      notebooks.widgetAdded.connect((_, panel) => follow(panel));
    },
  };
}
