// Tells the kernel which code cells exist. JupyterLab itself reports a deletion, but says nothing
// of a cell that is merged, emptied or made Markdown, whose facts would then stay in force.

// The id and the text of each code cell that is not blank.
function codeCells(notebook) {
  return [...notebook.model.cells]
    .filter((cell) => cell.type === "code")
    .map(({ sharedModel }) => [sharedModel.getId(), sharedModel.getSource()])
    .filter(([, text]) => text.trim());
}

// There is no hook for a request's metadata. Each notebook has a connection object of its own, so
// wrapping its method touches no other notebook, and no console on the same kernel.
function reportCells(kernel, notebook) {
  const requestExecute = kernel.requestExecute.bind(kernel);
  const lastRun = new Map();
  const isEdited = ([id, text]) => lastRun.has(id) && lastRun.get(id) !== text;
  kernel.requestExecute = (content, disposeOnDone, metadata) => {
    lastRun.set(metadata?.cellId, content.code);
    const cells = codeCells(notebook);
    return requestExecute(content, disposeOnDone, {
      ...metadata,
      alloyCells: cells.map(([id]) => id),
      alloyEdited: cells.filter(isEdited).map(([id]) => id),
      alloyNotebook: notebook.path,
    });
  };
}

export default async function ({ shared }) {
  const { INotebookTracker } = await shared("@jupyterlab/notebook");
  return {
    id: "alloy-kernel:cells",
    description: "Tells the Alloy kernel which code cells still exist.",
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
