"""PlusCal and TLA+ text as tokens, and the precedence of each operator."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.parse.pluscal_tree import mistake

HEADER = r"-{4,}\s*MODULE\s+\w+\s*-{4,}"
ALGORITHM = r"--(?:fair\s+)?algorithm\b"
_TOKEN = re.compile(
    rf"""
    (?P<skip> [\s\ufeff\u200b]+
      | \\\*[ *]*BEGIN\ TRANSLATION (?s:.*?) END\ TRANSLATION .*
      | \\\* .* )
    | (?P<HEADER> {HEADER} ) | (?P<RULE> -{{4,}} ) | (?P<FOOTER> ={{4,}} )
    | (?P<COMMENT> \(\* ) | (?P<ALGORITHM> {ALGORITHM} ) | (?P<STEP> <(?:[0-9]+|[*+])>(?!>)\w*\.* )
    | (?P<REAL> [0-9]+\.[0-9]+ ) | (?P<NUMBER> [0-9]+ (?!\w) ) | [WS]F_ | [ℕℤ] | (?P<NAME> \w+ )
    | (?P<STRING> "(?:[^"\\\n]|\\.)*" ) | (?P<RADIX> \\[bBoO][0-7]+ | \\[hH][0-9a-fA-F]+\b )
    | \\[A-Za-z]+ | \((?:[-+./]|\\X)\) | -\+-> | <=> | \|-> | ::= | \.\.\.? | (?:\]|>>|⟩|〉)_
    | /\\ | \\/ | [:=<>/!|]= | =[><|] | [-~:<]> | <: | \|- | -\| | \[\] | \^[+*\#] | \*\)
    | (?P<twice> [-+*/^%\#$?!&|@:<>] ) (?P=twice) | .
    """,
    re.VERBOSE,
)
_IN_COMMENT = re.compile(r"\(\*|\*\)")
_SYNONYMS = r"""
    /= # ≠, <= =< \leq ≤, >= \geq ≥, /\ \land ∧, \/ \lor ∨, ~ \lnot \neg ¬, <=> \equiv ≡ ⇔, => ⇒,
    \cup \union ∪, \cap \intersect ∩, \A \forall ∀, \E \exists ∃, \in ∈, \notin ∉, \subseteq ⊆,
    \subset ⊂, \supseteq ⊇, \supset ⊃, == ≜, |-> ↦, -> →, \o \circ ∘, \X \times ×, \div ÷, .. ‥,
    << ⟨ 〈, >> ⟩ 〉, >>_ ⟩_ 〉_, [] □, <> ◇ ⋄, ~> ↝ ⇝, -+-> ⇸, := ≔, :: ∷, ' ′, \prec ≺, \succ ≻,
    \preceq ⪯, \succeq ⪰, \sqsubseteq ⊑, \cdot ⋅, \oplus (+) ⊕, \ominus (-) ⊖, \odot (.) ⊙,
    \oslash (/) ⊘, \otimes (\X) ⊗, Nat ℕ, Int ℤ, CONSTANT CONSTANTS, VARIABLE VARIABLES,
    ASSUME ASSUMPTION, THEOREM LEMMA COROLLARY PROPOSITION, DEF DEFS, USE HIDE
"""
_SPELLINGS = {word: row.split()[0] for row in _SYNONYMS.split(",") for word in row.split()}
_RESERVED = r"""
    ASSUME AXIOM BY CASE CHOOSE CONSTANT DEF DOMAIN ELSE ENABLED EXCEPT EXTENDS IF IN INSTANCE
    LAMBDA LET LOCAL OBVIOUS OMITTED ONLY PROOF PROVE QED RECURSIVE SUBSET THEN THEOREM UNCHANGED
    UNION USE VARIABLE WITH
"""
_KEYWORDS = frozenset(_RESERVED.split())
# The loosest first. Where TLA+ leaves two operators unordered, as `/\` and `\/`, these still are.
_LEVELS = r"""
    =>, <=> ~> -+->, \/, /\, ~ [] <> ENABLED UNCHANGED,
    = /= < <= > >= \in \notin \subseteq \subset \supseteq \supset \prec \preceq \succ \succeq \ll
    \gg \sim \simeq \approx \asymp \cong \doteq \propto \sqsubset \sqsubseteq \sqsupset \sqsupseteq
    |- -| |= =| ::=, \cdot, @@, :> <:, \cup \cap \ SUBSET UNION, .. ... DOMAIN,
    !! ## $ $$ ?? \sqcap \sqcup \uplus \wr, + ++ \oplus, \X, - -- \ominus, % %% |, negate,
    * ** / // & && \div \o \odot \oslash \otimes \bigcirc \bullet \star, ^ ^^
"""
PRECEDENCE = {word: level for level, row in enumerate(_LEVELS.split(",")) for word in row.split()}
PREFIX = frozenset({"~", "[]", "<>", "ENABLED", "UNCHANGED", "SUBSET", "UNION", "DOMAIN", "negate"})
INFIX = PRECEDENCE.keys() - PREFIX
POSTFIX = frozenset({"^+", "^*", "^#"})
NESTING = {"(": 1, "[": 1, "{": 1, "<<": 1} | dict.fromkeys((")", "]", "}", ">>", "]_", ">>_"), -1)


class TlaToken(NamedTuple):
    """`kind` is a group of `_TOKEN`, such as "NAME", or a symbol or keyword in its one spelling."""

    kind: str
    span: Span
    column: int = 0
    starts_line: bool = False

    @property
    def word(self) -> str:
        return _SPELLINGS.get(self.span.text, self.span.text)


def tokenize(whole: Span) -> Iterator[TlaToken]:
    """Skips line comments and an old translation. A comment in `(* *)` is a token."""
    source, position = whole.source, whole.start
    line_start, starts_line = source.text.rfind("\n", 0, position), True
    while found := _TOKEN.match(source.text, position, whole.end):
        span, kind = Span(source, *found.span()), found.lastgroup
        if kind == "COMMENT":
            span = _comment(span, whole.end)
        if kind != "skip":
            word = _SPELLINGS.get(found[0], found[0])
            if kind in (None, "twice") or word in _KEYWORDS:
                kind = "NAME" if word in ("Nat", "Int") else word
            yield TlaToken(str(kind), span, span.start - line_start, starts_line)
            starts_line &= kind == "COMMENT"
        if (newline := source.text.rfind("\n", position, span.end)) >= 0:
            line_start, starts_line = newline, True
        position = span.end


def words_of(whole: Span) -> list[TlaToken]:
    return [token for token in tokenize(whole) if token.kind != "COMMENT"]


def _comment(opening: Span, limit: int) -> Span:
    depth = 1
    for found in _IN_COMMENT.finditer(opening.source.text, opening.end, limit):
        depth += 1 if found[0] == "(*" else -1
        if not depth:
            return opening._replace(end=found.end())
    raise mistake(opening, "This comment is never closed.", "End it with `*)`.")
