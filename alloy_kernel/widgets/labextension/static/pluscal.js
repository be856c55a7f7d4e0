// Highlighting for the PlusCal and TLA+ in a `%%pluscal` cell.

const KEYWORDS = new Set(
  `algorithm assert await begin define do either else elsif end fair goto if macro or print process
  skip then variable variables when while with ASSUME CASE CHOOSE CONSTANT CONSTANTS DOMAIN ELSE
  EXCEPT EXTENDS IF IN INVARIANT INVARIANTS LET MODULE OTHER PROPERTY SUBSET THEN`.split(/\s+/),
);
const BUILT_IN = new Set(
  "TRUE FALSE BOOLEAN STRING Nat Int self pc ProcSet Cardinality".split(" "),
);

// The algorithm of a `.tla` file stands in a comment, and is code all the same.
function comment(stream, state) {
  while (state.depth && !stream.eol()) {
    if (state.depth === 1 && stream.match(/^--(?=algorithm|fair)/)) state.depth = 0;
    else if (stream.match("(*")) state.depth += 1;
    else if (stream.match("*)")) state.depth -= 1;
    else stream.next();
  }
  return "comment";
}

function token(stream, state) {
  if (!state.depth && stream.match("(*")) state.depth = 1;
  if (state.depth) return comment(stream, state);
  if (stream.sol() && stream.match(/^%%\w+/)) return "meta";
  if (stream.eatSpace()) return null;
  if (stream.match(/^(\\\*.*|\*\))/)) return "comment";
  if (stream.match(/^"([^"\\]|\\.)*"?/)) return "string";
  if (stream.match(/^\d+/)) return "number";
  if (stream.match(/^\w+(?=:(?!=)|\s*==)/)) return "variableName.definition";
  if (stream.match(/^\w+/)) {
    if (KEYWORDS.has(stream.current())) return "keyword";
    return BUILT_IN.has(stream.current()) ? "variableName.standard" : null;
  }
  if (stream.match(/^\\[a-zA-Z]+/)) return "operator";
  return /[-+*=<>~#%|/\\]/.test(stream.next()) ? "operator" : null;
}

export default {
  name: "pluscal",
  startState: () => ({ depth: 0 }),
  token,
  languageData: { commentTokens: { line: "\\*", block: { open: "(*", close: "*)" } } },
};
