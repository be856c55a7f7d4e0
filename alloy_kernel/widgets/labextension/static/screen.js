// Lists and hashes the cells on the screen, so that a verdict can be checked against them.

const DECLARES = /\b(sig|enum|fact|assert|pred|fun|let|open|module|load|forget|reset|options)\b/;
const KEEPS_NOTHING = /^\s*%%(alloy\s+)?(check|run|scratch|example|exercise|pluscal|python)\b/;
const HOLDS_ALLOY = /^\s*%%?alloy\b/m;

// Whether a cell may shape the module. The kernel decides, so this only has to err on the safe side.
function mayDeclare(text, isPython) {
  return DECLARES.test(text) && !KEEPS_NOTHING.test(text) && (!isPython || HOLDS_ALLOY.test(text));
}

// 53 bits of two FNV-1a hashes. The browser's own digests are missing on a page served over http.
function digest(text) {
  let [low, high] = [0x811c9dc5, 0x01000193];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(at), 0x5bd1e995) ^ (high >>> 15);
  }
  return ((high >>> 11) * 2 ** 32 + (low >>> 0)).toString(36);
}

// Each code cell that is not blank. `digest` is of its own text, and `above` also of all the
// declaring cells above it. Neither depends on ids, so an undone edit or a cut and paste restores it.
export function screenOf(notebook, isPython) {
  let declared = "";
  return [...notebook.cells]
    .filter((model) => model.type === "code" && model.sharedModel.getSource().trim())
    .map((model) => {
      const text = model.sharedModel.getSource().trim();
      const own = digest(text);
      const above = digest(declared + own);
      const declares = mayDeclare(text, isPython);
      if (declares) declared = above;
      return { model, id: model.sharedModel.getId(), declares, digest: own, above };
    });
}
