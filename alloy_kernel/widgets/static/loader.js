// The widget's own module. It shows the still picture until the kernel has sent the stepper's code
// and a first view, so a widget with no kernel behind it stays a picture.

const codeByKernel = (globalThis.alloyCodeByKernel ??= new Map());

// Modules arrive as text, each after those that it imports. The last is the entry.
function install({ modules, css }) {
  const urls = new Map();
  let url;
  for (const [name, text] of modules) {
    const linked = text.replace(
      /from "\.\/([\w-]+\.js)"/g,
      (_, file) => `from "${urls.get(file)}"`,
    );
    url = URL.createObjectURL(new Blob([linked], { type: "text/javascript" }));
    urls.set(name, url);
  }
  document.head.append(Object.assign(document.createElement("style"), { textContent: css }));
  return import(url);
}

function initialize({ model }) {
  if (codeByKernel.has(model.get("kernel"))) return;
  const code = new Promise((resolve) => {
    model.on("msg:custom", (message) => message.code && resolve(install(message.code)));
  });
  codeByKernel.set(model.get("kernel"), code);
  model.send({ action: "code" });
}

function render({ model, el }) {
  const life = new AbortController();
  el.innerHTML = model.get("still");
  codeByKernel.get(model.get("kernel")).then(({ mount }) => {
    if (!life.signal.aborted) mount(model, el, life.signal);
  });
  return () => life.abort();
}

export default { initialize, render };
