// Marks a verdict as out of date as soon as a cell that it rests on changes, and takes the mark
// away if the change is undone. The mark is part of the output, so a saved notebook has it too.

import { screenOf } from "./screen.js";

export const PICTURE = "application/vnd.alloy.picture+json";
export const NOTICE = "Out of date: a cell that this rests on has changed. Run it again.";

const [PASS_BAR, GREY_BAR] = ["4px solid #009e73", "4px solid #999998"];
const PLAIN_MARK = `${NOTICE}\n`;
const HTML_MARK = `<div class="alloy-saved-notice"><b>${NOTICE}</b></div>`;
const LATEX_MARK = `\\par\\textbf{${NOTICE}}\\par\\nopagebreak\n`;
const PAUSE = 100; // milliseconds after a change, so that typing is not held up

// An output's data with or without the mark, whichever it had before.
export function withMark(data, isOutdated) {
  const plain = data["text/plain"].replace(PLAIN_MARK, "");
  const html = data["text/html"].replace(HTML_MARK, "").replace(GREY_BAR, PASS_BAR);
  const latex = data["text/latex"]?.replace(LATEX_MARK, ""); // earlier releases saved none
  return {
    ...data,
    ...(latex && { "text/latex": isOutdated ? LATEX_MARK + latex : latex }),
    [PICTURE]: { ...data[PICTURE], isOutdated },
    "text/plain": isOutdated ? PLAIN_MARK + plain : plain,
    "text/html": isOutdated ? HTML_MARK + html.replace(PASS_BAR, GREY_BAR) : html,
  };
}

export function outputsOf({ outputs }) {
  return Array.from({ length: outputs?.length ?? 0 }, (_, at) => outputs.get(at));
}

function markVerdicts(notebook) {
  const screens = new Map();
  for (const cell of notebook.cells) {
    for (const output of outputsOf(cell)) {
      const { basis, isOutdated = false } = output.data[PICTURE] ?? {};
      if (!basis?.above) continue;
      if (!screens.has(basis.isPython)) screens.set(basis.isPython, screenOf(notebook, basis.isPython));
      const screen = screens.get(basis.isPython);
      const stands =
        screen.find(({ model }) => model === cell)?.above === basis.above &&
        basis.below.every((digest) => screen.some((other) => other.digest === digest));
      if (stands === isOutdated) output.setData({ data: withMark(output.data, !stands) });
    }
  }
}

export default async function ({ shared }) {
  const { INotebookTracker } = await shared("@jupyterlab/notebook");
  return {
    id: "alloy-kernel:outdated",
    description: "Marks Alloy's verdicts when a cell that they rest on changes.",
    autoStart: true,
    requires: [INotebookTracker],
    activate(_app, notebooks) {
      const follow = async (panel) => {
        await panel.context.ready;
        let timer = null;
        const mark = () => {
          timer = null;
          if (!panel.isDisposed) markVerdicts(panel.model);
        };
        panel.model.contentChanged.connect(() => (timer ??= setTimeout(mark, PAUSE)), panel);
        mark();
      };
      notebooks.forEach(follow);
      notebooks.widgetAdded.connect((_, panel) => follow(panel));
    },
  };
}
