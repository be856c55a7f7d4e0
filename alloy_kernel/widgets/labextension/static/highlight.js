// Alloy highlighting: as a language, for the Alloy kernel and .als files, and in the cells of
// other notebooks that start with one of Alloy's cell magics.

const ALLOY_MAGIC = /^\s*%%(alloy|check|example)\b/;
const PLUSCAL_MAGIC = /^\s*%%(alloy\s+)?pluscal\b/;
const PYTHON_MAGIC = /^\s*%%python\b/;
const NAME = /^[\p{L}_$][\p{L}\p{N}_$/"]*/u;

function tokenizer(words) {
  function blockComment(stream, state) {
    state.inComment = !stream.match(/^.*?\*\//);
    if (state.inComment) stream.skipToEnd();
    return "comment";
  }

  function word(text, state, isDeclared) {
    state.declaring = words.declaring.includes(text);
    if (state.declaring || words.keywords.includes(text)) return "keyword";
    if (words.constants.includes(text)) return "variableName.standard";
    return isDeclared ? "variableName.definition" : null;
  }

  function token(stream, state) {
    if (state.inComment || stream.match("/*")) return blockComment(stream, state);
    if (stream.sol() && stream.match(/^%%?\w+/)) return "meta";
    if (stream.eatSpace()) return null;
    const isDeclared = state.declaring;
    state.declaring = false;
    if (stream.match(/^(\/\/|--).*/)) return "comment";
    if (stream.match(/^"([^"\\]|\\.)*"?/)) return "string";
    if (stream.match(/^\d\w*/)) return "number";
    if (stream.match(NAME)) return word(stream.current(), state, isDeclared);
    return /[-+&=<>!~^*#|'@;]/.test(stream.next()) ? "operator" : null;
  }

  return {
    name: "alloy",
    startState: () => ({ inComment: false, declaring: false }),
    token,
    languageData: {
      commentTokens: { line: "//", block: { open: "/*", close: "*/" } },
      closeBrackets: { brackets: ["(", "[", "{", '"'] }, // a prime has no partner
    },
  };
}

// An editor extension that puts a cell's magic's language ahead of the notebook's.
function languageByMagic({ Compartment, EditorState, Prec }, choices, source) {
  const slot = new Compartment();
  const none = [];
  const choose = (text) => choices.find(([magic]) => magic.test(text))?.[1] ?? none;
  const follow = EditorState.transactionExtender.of(({ docChanged, newDoc, startState }) => {
    const wanted = docChanged && choose(newDoc.sliceString(0, 200));
    return wanted && wanted !== slot.get(startState) ? { effects: slot.reconfigure(wanted) } : null;
  });
  return [Prec.highest(slot.of(choose(source))), follow];
}

export default async function ({ shared, own }) {
  const [lab, { LanguageSupport, StreamLanguage }, state, words, pluscal] = await Promise.all([
    shared("@jupyterlab/codemirror"),
    shared("@codemirror/language"),
    shared("@codemirror/state"),
    fetch(own("words.json")).then((response) => response.json()),
    import(own("pluscal.js")),
  ]);
  const support = new LanguageSupport(StreamLanguage.define(tokenizer(words)));
  return {
    id: "alloy-kernel:highlight",
    description: "Highlights Alloy.",
    autoStart: true,
    requires: [lab.IEditorLanguageRegistry, lab.IEditorExtensionRegistry],
    activate(app, languages, extensions) {
      const mime = "text/x-alloy";
      languages.addLanguage({
        name: "alloy",
        displayName: "Alloy",
        mime,
        extensions: ["als"],
        support,
      });
      app.docRegistry.addFileType({
        name: "alloy",
        displayName: "Alloy",
        mimeTypes: [mime],
        extensions: [".als"],
      });
      const choices = [
        [PLUSCAL_MAGIC, new LanguageSupport(StreamLanguage.define(pluscal.default))],
        [ALLOY_MAGIC, support],
      ];
      languages
        .getLanguage("text/x-python")
        .then((python) => choices.push([PYTHON_MAGIC, python.support]));
      extensions.addExtension({
        name: "alloy-kernel:magics",
        factory: ({ model, inline }) =>
          inline
            ? lab.EditorExtensionRegistry.createImmutableExtension(
                languageByMagic(state, choices, model.sharedModel.getSource()),
              )
            : null,
      });
    },
  };
}
