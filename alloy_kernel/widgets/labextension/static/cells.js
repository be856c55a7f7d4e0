// Sends the notebook's cells with each request, so that the kernel can tell whether its module is
// the one on the screen. JupyterLab itself reports only a deletion, and only once.

import { screenOf } from "./screen.js";

// There is no hook for a request's metadata. Each notebook has a connection object of its own, so
// wrapping its method touches no other notebook, and no console on the same kernel.
function reportCells(kernel, context) {
  const requestExecute = kernel.requestExecute.bind(kernel);
  kernel.requestExecute = (content, disposeOnDone, metadata) => {
    const isPython = kernel.name !== "alloy" && context.model.defaultKernelLanguage !== "alloy";
    const cells = screenOf(context.model, isPython);
    const texts = cells
      .filter((cell) => cell.declares)
      .map(({ id, model, digest }) => {
        return [id, { text: model.sharedModel.getSource(), number: model.executionCount, digest }];
      });
    return requestExecute(content, disposeOnDone, {
      ...metadata,
      alloyNotebook: context.path,
      alloyCells: cells.map((cell) => cell.id),
      alloyTexts: Object.fromEntries(texts),
      alloyBasis: { above: cells.find((cell) => cell.id === metadata?.cellId)?.above, isPython },
    });
  };
}

export default async function ({ shared }) {
  const { INotebookTracker } = await shared("@jupyterlab/notebook");
  return {
    id: "alloy-kernel:cells",
    description: "Tells the Alloy kernel what the cells on the screen say.",
    autoStart: true,
    requires: [INotebookTracker],
    activate(_app, notebooks) {
      const wrapped = new WeakSet();
      const follow = (panel) => {
        const wrap = () => {
          const kernel = panel.sessionContext.session?.kernel;
          if (kernel && !wrapped.has(kernel)) {
            wrapped.add(kernel);
            reportCells(kernel, panel.context);
          }
        };
        panel.sessionContext.kernelChanged.connect(wrap);
        wrap();
      };
      notebooks.forEach(follow);
      notebooks.widgetAdded.connect((_, panel) => follow(panel));
    },
  };
}
