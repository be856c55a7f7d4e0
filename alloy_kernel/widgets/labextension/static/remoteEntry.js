// The extension's entry. JupyterLab expects a module-federation container, which is an object with
// `init` and `get`. Writing it out spares the project a build step, and its users Node.
(() => {
  const here = document.currentScript.src;
  let sharedPackages;

  // The page's own copy of a package: a second copy's tokens and classes would not be the same.
  async function shared(name) {
    const versions = Object.values(sharedPackages[name]);
    const version = versions.find((each) => each.loaded) ?? versions[0];
    return (await version.get())();
  }

  function own(file) {
    return new URL(file, here).href;
  }

  async function plugin(file) {
    return (await import(own(file))).default({ shared, own });
  }

  (window._JUPYTERLAB ??= {})["alloy-kernel"] = {
    init(scope) {
      sharedPackages = scope;
    },
    async get() {
      const files = ["cells.js", "outdated.js", "pictures.js", "highlight.js"];
      const plugins = await Promise.all(files.map(plugin));
      return () => ({ __esModule: true, default: plugins });
    },
  };
})();
