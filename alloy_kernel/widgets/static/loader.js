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

// The one copy of the code that all of a kernel's widgets share.
function codeFor(model) {
  const kernel = model.get("kernel");
  if (!codeByKernel.has(kernel)) {
    const code = { requests: 0, hasArrived: false };
    code.module = new Promise((resolve) => (code.resolve = resolve)).then(install);
    codeByKernel.set(kernel, code);
  }
  return codeByKernel.get(kernel);
}

// The code is large, so one widget asks for it. That one may be closed, or its message lost, so each
// of the others sends a ping. The kernel answers in order: a pong with no code before it proves a loss.
function fetchCode(model) {
  const code = codeFor(model);
  let requestsAtPing = 0;
  const ask = () => {
    const isNoneUnderWay = requestsAtPing === code.requests;
    if (isNoneUnderWay) code.requests += 1;
    requestsAtPing = code.requests;
    model.send({ action: isNoneUnderWay ? "code" : "ping" });
  };
  model.on("msg:custom", (message) => {
    if (message.code) {
      code.hasArrived = true;
      code.resolve(message.code);
    } else if (message.pong && !code.hasArrived) ask();
  });
  if (!code.hasArrived) ask();
}

// anywidget holds back the kernel's messages until this module has loaded. If a busy page takes over
// two seconds for that, it drops them for good: "Failed to initialize model". The module has loaded
// by now, so they can go straight to the handler of anywidget's base class.
async function receiveDirectly(model) {
  const widget = await model.widget_manager.get_model(model.get("own_id"));
  const base = Object.getPrototypeOf(Object.getPrototypeOf(widget));
  widget.comm?.on_msg(base._handle_comm_msg.bind(widget));
}

async function initialize({ model }) {
  await receiveDirectly(model).catch(console.debug); // not every host has ipywidgets' manager
  fetchCode(model);
}

function render({ model, el }) {
  const life = new AbortController();
  el.innerHTML = model.get("still");
  codeFor(model).module.then(({ mount }) => {
    if (!life.signal.aborted) mount(model, el, life.signal);
  });
  return () => life.abort();
}

export default { initialize, render };
