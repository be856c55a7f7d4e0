// Building elements. Text only ever becomes text nodes, so nothing in a model can be markup.

export function element(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  node.classList.add(...classes.map((each) => `alloy-${each}`));
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value !== undefined) node.setAttribute(key, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

// One that is off is not `disabled`, which would take the keyboard's focus away from it.
export function button(content, act, { off, pressed, title, label, key, kind = "button" } = {}) {
  const attributes = {
    type: "button",
    title,
    "aria-label": label,
    "aria-disabled": off || undefined,
    "aria-pressed": pressed,
    "data-key": key ?? label ?? content,
    onclick: () => off || act(),
  };
  return element(`button.${kind}`, attributes, content);
}

// Replaces an element's children. The focus goes to the new control with the old one's key.
export function refill(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren(...children.flat().filter(Boolean));
  parent.hidden = !parent.childNodes.length;
  if (key) parent.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

// Jupyter takes keys as its own shortcuts, unless the focused element says no. So before it looks,
// each key is marked as ours, but for Escape and for those with Ctrl or Cmd, such as Ctrl+S.
function claimKey({ target, key, ctrlKey, metaKey }) {
  if (!target.closest?.(".alloy-stepper")) return;
  const editsText = target.matches("input") && key !== "s";
  // JupyterLab 4.0 would keep Escape from the graph, which lets go of a node or hands it back itself.
  const escapes = key === "Escape" && !target.matches(".alloy-canvas");
  const isJupyters = escapes || ((ctrlKey || metaKey) && !editsText);
  target.toggleAttribute("data-lm-suppress-shortcuts", !isJupyters);
}
window.alloyClaimKey ??= claimKey; // each widget loads this file anew, and one listener serves all
window.addEventListener("keydown", window.alloyClaimKey, true);

// Escape hands the keyboard back to the notebook, unless a part of the widget has used it.
export function leaveOnEscape({ key, defaultPrevented, target }) {
  if (key !== "Escape" || defaultPrevented) return;
  target.closest(".jp-Cell[tabindex], .jp-Notebook")?.focus(); // JupyterLab 4.0 focuses no cell
}

export function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Also shows the text in `notice`: a page that is served over plain HTTP has no clipboard.
export async function copyCell(text, notice) {
  let words = "Copied";
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    words = "Copy this";
  }
  refill(notice, `${words}, to paste into a cell: `, element("code", {}, text));
}

export function isDark() {
  const { dataset, classList } = document.body;
  return dataset.jpThemeLight === "false" || classList.contains("vscode-dark");
}
