"""TLC's directives, as in a `.cfg` file. A cell may hold the ones in `IN_CELLS`."""

from collections.abc import Iterator, Sequence

from alloy_kernel.pluscal.parse.pluscal_parser import parse_tokens
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, mistake, unsupported
from alloy_kernel.pluscal.parse.tokens import NESTING, TlaToken

IN_CELLS = {
    "INVARIANT": "INVARIANT",
    "INVARIANTS": "INVARIANT",
    "PROPERTY": "PROPERTY",
    "PROPERTIES": "PROPERTY",
    "CONSTRAINT": "CONSTRAINT",
    "CONSTRAINTS": "CONSTRAINT",
    "CHECK_DEADLOCK": "CHECK_DEADLOCK",
}
_KINDS = IN_CELLS | {each: each for each in ("CONSTANT", "SPECIFICATION", "INIT", "NEXT")}
_REFUSED = (
    *("SYMMETRY", "VIEW", "ALIAS", "ACTION_CONSTRAINT", "ACTION_CONSTRAINTS", "POSTCONDITION"),
    *("POSTCONDITIONS", "TYPE", "TYPE_CONSTRAINT", "_PERIODIC", "_POSSIBLE", "_RL_REWARD"),
)


def read_directives(tokens: Sequence[TlaToken]) -> Iterator[AstNode]:
    """A node for each directive, whose kind is its keyword in the singular."""
    starts = [at for at, each in enumerate(tokens) if not at or each.word in (*_KINDS, *_REFUSED)]
    for start, end in zip(starts, [*starts[1:], len(tokens)], strict=False):
        keyword, *rest = tokens[start:end]
        if keyword.word in _REFUSED:
            raise unsupported(keyword.span, f"`{keyword.word}`", "Remove it to check the rest.")
        if keyword.word not in _KINDS:
            message = f"`{keyword.span.text}` is unexpected: a keyword should come next."
            raise mistake(
                keyword.span, message, "Such as `INVARIANT`. A comment starts with `\\*`."
            )
        kind = _KINDS[keyword.word]
        args = tuple(_settings(rest) if kind == "CONSTANT" else _listed(rest))
        words = [each.text for each in args]
        if kind == "CHECK_DEADLOCK" and words not in (["TRUE"], ["FALSE"]):
            raise mistake(keyword.span, "`CHECK_DEADLOCK` takes `TRUE` or `FALSE`.")
        if kind in ("SPECIFICATION", "INIT", "NEXT") and len(args) != 1:
            raise mistake(args[1].span if args else keyword.span, f"`{kind}` takes one name.")
        yield AstNode(kind, keyword.span, args)


def _name(token: TlaToken) -> AstNode:
    if token.kind != "NAME":
        message = f"`{token.span.text}` is unexpected: a name should come next."
        raise mistake(
            token.span, message, "Define a formula in the module, and give its name here."
        )
    return AstNode("NAME", token.span, word=token.word)


def _listed(tokens: list[TlaToken]) -> list[AstNode]:
    return [_name(token) for token in tokens if token.kind != ","]


def _settings(tokens: list[TlaToken]) -> Iterator[AstNode]:
    """Nodes `=` and `<-`, each of a name and what it is given."""
    at = 0
    while at < len(tokens):
        name, kinds = _name(tokens[at]), [each.kind for each in tokens[at + 1 : at + 4]]
        if kinds == ["<", "-", "["] or kinds[:2] == ["=", "["]:
            what = f"`<- [M]` or `= [M]`, which replaces `{name.text}` in one module"
            raise unsupported(name.span, what)
        if kinds == ["<", "-", "NAME"]:
            kind, value, end = "<-", _name(tokens[at + 3]), at + 4
        elif kinds[:1] == ["="] and kinds[1:]:
            end = _value_end(tokens, at + 2)
            kind, value = "=", parse_tokens(tokens[at + 2 : end], "expr")
        else:
            fix = "Write `N = 3` or `N <- Definition`."
            raise mistake(name.span, f"`{name.text}` is given no value here.", fix)
        yield AstNode(kind, name.span.through(value.span), (name, value))
        at = end + (end < len(tokens) and tokens[end].kind == ",")


def _value_end(tokens: list[TlaToken], start: int) -> int:
    """A value is one word, which may have a sign, or is in brackets."""
    depth = 0
    for at in range(start, len(tokens)):
        depth += NESTING.get(tokens[at].kind, 0)
        if depth <= 0 and tokens[at].kind != "-":
            return at + 1
    return len(tokens)
