"""Words from Java and from other notations, with Alloy's way to say each.

They are consulted only for a word that the model does not declare, and where no whole phrase of
`java_phrases.py` fits.
"""

from alloy_kernel.diagnostics import Span
from alloy_kernel.syntax.lexer import TEMPORAL_INFIXES, TEMPORAL_PREFIXES

_BOOLEAN = (
    "Alloy has no boolean type. Use a subset, as in `sig Done in Task {}`, "
    "or `open util/boolean` for `Bool`."
)
_LOOP = "Alloy has no loops. To say something of each element, write `all x: A | ...`."
_EMPTY = "To say that a set is empty, write `no x`. The empty set is `none`."
_SIZE = "For the size of a set, write `#x`."

STATEMENT_WORDS = frozenset({
    "class", "interface", "struct", "implements", "public", "protected", "static", "final", "void",
    "boolean", "import", "return", "if", "while", "foreach", "forall", "exists", "new",
    "instanceof",
})  # fmt: skip

# With a name after it, each of these starts a declaration, and never an expression.
OPENING_WORDS = frozenset({
    "class", "interface", "record", "struct", "public", "protected", "static", "final", "abstract",
    "void", "boolean", "import", "package",
})  # fmt: skip

_WORDS = {
    "null nil": (
        "Alloy has no `null`. The empty set is `none`: declare the field `lone`, "
        "and test it with `no x.f` or `some x.f`."
    ),
    "class interface struct": "Alloy declares a type as a signature: `sig Name { field: Type }`.",
    "implements": "Write `extends`, or `in` for a subset.",
    "boolean bool Boolean Bool": _BOOLEAN,
    "true True": (
        "Alloy has no `true`. A formula stands on its own, and `{}` always holds. "
        "For the value `True`, `open util/boolean`."
    ),
    "false False": (
        "Alloy has no `false`. Negate a formula with `not`, and `not {}` never holds. "
        "For the value `False`, `open util/boolean`."
    ),
    "return": "Alloy has no `return`. The body of a `fun` is its value, and a `pred` holds or not.",
    "if then": "Alloy has no `if`. Write `condition implies a else b`; the `else` is optional.",
    "for foreach while": _LOOP,
    "forall every": "Write `all x: A | ...`.",
    "exists exist": "Write `some x: A | ...`.",
    "new": "Alloy has no `new`. Say that an atom exists: `some x: A | ...`.",
    "instanceof": "To test an atom's type, write `x in A`.",
    "public protected static final": "Alloy has no such modifier: leave it out.",
    "void": "Alloy has no methods. Write an operation as `pred name[x: A] { ... }`.",
    "import": "To use a module, write `open util/ordering[A]`.",
    "Integer long": "Alloy's integers are `Int`.",
    "List ArrayList LinkedList": "For a list of A write `seq A`, or `set A` if order is no matter.",
    "Set HashSet Collection": "For a set of A, write `set A`.",
    "Map HashMap": "For a map from K to V, write `K -> lone V`.",
    "empty": _EMPTY,
    "is": "To compare, write `=` or `in`.",
    "xor": "For one or the other but not both, write `a iff not b`.",
    "this": "`this` exists only in a signature's fields and fact, and in `pred A.name { ... }`.",
    "first last": "For an order on A, `open util/ordering[A]`.",
    " ".join(TEMPORAL_PREFIXES): (
        "As an operator, it goes before a whole formula. For a value in the next state, write `x'`."
    ),
    " ".join(TEMPORAL_INFIXES): "As an operator, it goes between two formulas.",
}
_METHODS = {
    "size length count": _SIZE,
    "equals": "To compare, write `a = b`.",
    "contains containsAll": "To test membership, write `x in s`.",
    "containsKey": "To test for a key, write `some m[key]`.",
    "isEmpty": _EMPTY,
    "get": "To look a key up, join: `m[key]` or `key.m`.",
    "put": "Nothing changes in place. Describe the new value: `m ++ key -> value`.",
    "add addAll": "Nothing changes in place. Describe the new value: `s + x`.",
    "remove removeAll": "Nothing changes in place. Describe the new value: `s - x`.",
}


def advice_on_word(span: Span) -> str | None:
    """A method's name counts only after a dot or before a round bracket."""
    text = span.source.text
    is_method = text.endswith(".", 0, span.start) or text.startswith("(", span.end)
    advice = (_WORDS | _METHODS) if is_method else _WORDS
    return next((fix for words, fix in advice.items() if span.text in words.split()), None)
