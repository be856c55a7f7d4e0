"""Phrases of Java, each with the Alloy that takes its place. `rewording.py` applies them.

A phrase counts only where an error touches it, and the first that fits wins. Some groups of a
pattern have a meaning: `it` is the part to replace, if that is not all; `word` must be no name of
the model's own; `type`, `result`, `element` and `parameters` are put into Alloy's words.
"""

from typing import Literal, NamedTuple

Place = Literal["top", "fields", "formula"]  # a function's parameters count as fields


class Phrase(NamedTuple):
    pattern: str
    message: str
    replacement: str | None  # the empty one leaves the phrase out
    remark: str = ""
    place: Place | None = None
    if_said: str = ""  # words that the error must have had
    may_wait: bool = False  # a later cell could still declare the name


_NAME = r"[^\W\d][\w']*+"
_INSIDE = r"(?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+"  # of round brackets
_PATH = (
    rf"(?<![\w.'\])#])(?!(?:in|not|and|or|implies|iff|else|no|some|one|lone)\b)#?(?:{_NAME}|\d++|\({_INSIDE}\))"
    rf"(?:\.[~^*]?{_NAME}|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\])*"
)
_X, _Y, _ARGUMENT = f"(?P<x>{_PATH})", rf"(?P<y>-?{_PATH})", rf"\((?P<y>(?!\)){_INSIDE})\)"
_PRODUCT = rf"(?P<x>{_PATH}(?: *[*/%] *{_PATH}){{0,8}})"
_GENERIC = r"[A-Z]\w*+ *<(?:[\w ,?\[\]]|<(?:[\w ,?\[\]]|<[\w ,]*+>)*+>)++>"
_TYPE = (
    rf"\b(?!(?:Pred|Fun|Sig|Fact|Assert|Run|Check|All|Some|No|One|Lone|Let)\b)"
    rf"(?:{_GENERIC}|[A-Z]\w*+|int|long|short|byte|double|float|char|boolean)(?:\[\])*+"
)
_MODIFIERS = r"(?:\b(?:public|private|protected|static|final) +)*+"
_PARAMETERS = rf"\((?P<parameters>(?:{_MODIFIERS}{_TYPE} +{_NAME}(?:, *)?)*+)\)"
_METHOD = rf"(?P<name>{_NAME}) *{_PARAMETERS}"
_ASSIGNED = rf"{_MODIFIERS}(?:\bvar|{_TYPE}) +(?P<name>{_NAME}) *= *"
_VARIABLE = rf"{_ASSIGNED}(?P<x>[^;]+);"
_NEW = rf"{_ASSIGNED}new +(?P<x>\w+)\(\) *;"
_START = r"(?:^|(?<=\}))\s*+"  # of a paragraph
_ITEM = r"(?:^|(?<=[{(\[,;]))[ \t]*+"  # the start of a field or a parameter
_FIELD = rf"{_MODIFIERS}(?P<type>{_TYPE}) +(?P<name>{_NAME})"
_STATEMENT = r"(?:^|(?<=[{;|&)])|(?<=\band )|(?<=\belse )|(?<=\bimplies ))[ \t]*+"  # its start
_ENDED = r"(?= *(?:[;})]|$|&&|\|\||(?:and|or|else)\b))"
_LAMBDA = rf"\(\(?(?P<name>{_NAME})\)? *-> *(?P<y>{_INSIDE})\)"

_NO_KEYWORD = "`{word}` is not a keyword of Alloy."
_NO_METHOD = "Alloy has no method `{word}`."
_NO_METHODS = "Alloy has predicates and functions, and no methods."
_NO_NULL = "Alloy has no `null`: a missing value is the empty set."
_NO_LOOP = "Alloy has no loops. A quantifier says something of each element."
_NO_CHANGE = "Alloy has no assignment. A formula says how the next value relates to this one."
_NO_FRACTIONS = "Alloy has only whole numbers."
_NO_GENERICS = "Alloy has no generic types."
_NAME_FIRST = "A declaration gives the name first, and then the type."
_ROUND = "Alloy does not call with round brackets, as in `{name}(...)`."
_TIMES = "`*` is a closure in Alloy, and does not multiply."
_VAR = "What changes must be declared `var`."
_LONE = "A field that may be empty is declared `lone`."
_OF_SETS = "That is for a set or a `seq`. A `String` is one atom, with no characters."
_CENTS = "Count in a smaller unit, such as cents."

# fmt: off
_DECLARATIONS = [
    Phrase(rf"{_START}(?P<it>import +(?:static +)?javax?\.[\w.*]+ *;?)",
           "Alloy has no Java library. Sets, lists and maps need no import.", ""),
    Phrase(rf"{_START}(?P<it>(?P<word>import) +(?P<x>\w+/[^;\s]+) *;?)", _NO_KEYWORD, "open {x}"),
    Phrase(rf"{_START}(?P<it>(?P<word>package) +[\w.]+ *;?)", "Alloy has no packages.", ""),
    Phrase(rf"{_START}(?P<it>{_MODIFIERS}(?P<word>record) +{_METHOD} *\{{ *\}})", _NO_KEYWORD,
           "sig {name} {{ {parameters} }}", "Two atoms with equal fields are still two."),
    Phrase(rf"(?P<it>{_MODIFIERS}\b(?P<word>class|struct)) +{_NAME}", _NO_KEYWORD, "sig",
           "A signature declares a type, with its fields as `name: Type`."),
    Phrase(rf"(?P<it>{_MODIFIERS}\b(?P<word>interface)) +{_NAME}", _NO_KEYWORD, "abstract sig"),
    Phrase(rf"\bextends +{_NAME} +(?P<it>(?P<word>implements) +(?P<x>{_NAME})(?:, *{_NAME})*)",
           "A signature extends at most one other.", "",
           "Declare `{x}` as a subset, with `in`, and say in a fact what it holds."),
    Phrase(rf"\b(?P<it>(?P<word>implements)) +{_NAME}", _NO_KEYWORD, "extends",
           "A signature extends at most one other. For a subset of one, use `in`."),
    Phrase(rf"\bsig +{_NAME} *(?P<it><[\w ,]+>)", "A signature has no type parameters.", "",
           "Declare the parameter as a signature of its own, such as `sig T {{}}`."),
    Phrase(r"@Nullable\b", "Alloy has no annotations.", "", _LONE, if_said="`@`"),
    Phrase(r"@[A-Z]\w*", "Alloy has no annotations.", "", if_said="`@`"),
    Phrase(rf"{_MODIFIERS}(?:\bvoid|{_TYPE}) +{_METHOD}", "A signature holds only fields.", None,
           "After its closing brace, declare a `pred` or a `fun` that takes it as a parameter.",
           place="fields"),
    Phrase(rf"{_START}(?P<it>{_MODIFIERS}(?:void|boolean) +{_METHOD}) *(?:\{{|$)", _NO_METHODS,
           "pred {name}[{parameters}]"),
    Phrase(rf"{_START}(?P<it>{_MODIFIERS}(?P<result>{_TYPE}) +{_METHOD}) *\{{", _NO_METHODS,
           "fun {name}[{parameters}]: {result}"),
    Phrase(rf"{_ITEM}(?P<it>{_FIELD}(?P<more>(?: *, *{_NAME})+) *;)", _NAME_FIRST,
           "{name}{more}: {type},", place="fields"),
    Phrase(rf"{_ITEM}(?P<it>{_FIELD} *(?:=[^;]*)?;)", _NAME_FIRST,
           "{name}: {type},", "Commas separate fields, and a fact gives a value.", place="fields"),
    Phrase(rf"{_ITEM}(?P<it>{_FIELD})(?= *(?:[,)\]}}]|$))", _NAME_FIRST,
           "{name}: {type}", place="fields"),
    Phrase(r": *(?P<it>(?P<type>\w*List *<(?P<element>\w+)>))", _NO_GENERICS, "{type}",
           "If order and repeats do not matter, `set {element}` is simpler."),
    Phrase(rf": *(?P<it>(?P<type>{_GENERIC}))", _NO_GENERICS, "{type}"),
    Phrase(rf"\b{_GENERIC}", _NO_GENERICS, None,
           "A relation has columns, as in `A -> B -> lone C`. To nest collections, give the "
           "inner one a signature of its own.", place="fields"),
    Phrase(r"\b(?P<it>(?P<word>public|protected|static|final)) +\w", _NO_KEYWORD, "",
           "Alloy has no such modifier."),
    Phrase(r": *(?P<it>(?P<word>int|Integer|long|Long|short|byte|BigInteger))\b(?! *[\[.])",
           "The type of integers is `Int`, with a capital.", "Int", may_wait=True),
    Phrase(r": *(?P<it>(?P<word>double|Double|float|Float|BigDecimal))\b", _NO_FRACTIONS, "Int",
           _CENTS, may_wait=True),
    Phrase(r": *(?P<it>(?P<word>Object))\b", "The name `Object` is not declared.", "univ",
           "That is the set of all atoms.", may_wait=True),
    Phrase(rf"[{{,] *{_NAME} *: *(?:Int|String) *(?P<it>= *(?:-?\d+|\"[^\"]*\"))",
           "A field has no initial value.", "", "Give it one in a fact.", if_said="is a formula"),
]

_STATEMENTS = [
    Phrase(rf"\bfor *\( *(?:final +)?(?:(?:var|{_TYPE}) +)?(?P<name>{_NAME}) *: *"
           rf"(?P<x>{_INSIDE})\)", _NO_LOOP, "all {name}: {x} |"),
    Phrase(r"\bfor *\(int (?P<name>\w+) *= *(?P<x>\w+); *(?P<y>[^;]+); *(?P=name)\+\+\)", _NO_LOOP,
           "all {name}: Int | {name} >= {x} and {y} implies"),
    *(Phrase(rf"{_X}(?:\.stream\(\))?\.(?P<word>{method}){_LAMBDA}", _NO_METHOD, replacement)
      for method, replacement in (
          ("allMatch|forEach", "(all {name}: {x} | {y})"), ("anyMatch", "(some {name}: {x} | {y})"),
          ("noneMatch", "(no {name}: {x} | {y})"), ("filter", "{{ {name}: {x} | {y} }}"))),
    Phrase(rf"\b(?P<it>(?P<word>if) *(?P<x>\({_INSIDE}\)))(?:.*?\belse\b)?", _NO_KEYWORD,
           "{x} implies", "An `else` may follow the formula after it."),
    Phrase(r"\? *(?P<x>[^?:]+?) *:", "Alloy has no `? :`.", "implies {x} else",
           "To use the choice as a value, put all of it in round brackets."),
    Phrase(rf"\b(?P<it>(?P<word>while)) *\({_INSIDE}\)", "Alloy has no loops.", None,
           "To say something of each element, write `all x: A | ...`, and of each state of a "
           "trace, `always ...`."),
    Phrase(r"\b(?P<it>(?P<word>switch)) *\(.*", _NO_KEYWORD, None,
           "Give each case a line: `x = a implies ...`."),
    Phrase(r"\b(?P<it>(?P<word>throw|throws|try|catch)) +[\w{(].*", "Alloy has no exceptions.",
           None, "State the condition under which the operation may happen, as a formula."),
    Phrase(r"\b(?P<it>(?P<word>return)) +[\w(#!]", _NO_KEYWORD, "",
           "The body of a `fun` is its value, and a `pred` holds or not."),
    Phrase(_NEW, "Alloy has no `new`. A signature can have just one atom.",
           "one sig {name} in {x} {{}}", place="top"),
    Phrase(_NEW,
           "Alloy has no `new`. A formula says that an atom exists.", "some {name}: {x} |",
           "What holds of it comes after the bar."),
    Phrase(_VARIABLE, "Alloy names a value with `let`.", "let {name} = {x}", place="top"),
    Phrase(_VARIABLE, "Alloy names a value with `let`.", "let {name} = {x} |",
           "The formula that uses it comes after the bar. Put several in braces."),
    Phrase(r"^(?P<it>assert\b *(?P<x>[^{};]+);?) *$", "`assert` only gives a claim a name.",
           "check {{ {x} }}", "That looks for a counterexample.", if_said="missing after `assert`"),
    Phrase(r"[{|] *(?P<it>assert) +[\w(#!]", "`assert` is no statement.", "",
           "A formula stands on its own, and `check {{ ... }}` tests it."),
    Phrase(rf"\bSystem\.out\.print(?:ln)?\({_INSIDE}\);?", "Alloy prints nothing.", None,
           "`run {{}}` shows an instance. A cell that holds only an expression then shows its "
           "value there."),
    Phrase(rf"{_X}\+\+(?= *(?:[;}})]|$))", _NO_CHANGE, "{x}' = plus[{x}, 1]", _VAR),
    Phrase(rf"{_X}--(?=;)", _NO_CHANGE, "{x}' = minus[{x}, 1]", _VAR),
    Phrase(rf"{_X} *\*= *{_Y}{_ENDED}", _NO_CHANGE, "{x}' = mul[{x}, {y}]", _VAR),
    Phrase(rf"{_X} *\+= *(?P<y>\d+){_ENDED}", _NO_CHANGE, "{x}' = plus[{x}, {y}]", _VAR),
    Phrase(rf"{_X} *-= *(?P<y>\d+){_ENDED}", _NO_CHANGE, "{x}' = minus[{x}, {y}]", _VAR),
]

_CALLS = [
    Phrase(rf"{_X}\.(?P<word>size)\(\)", _NO_METHOD, "#{x}"),
    Phrase(rf"{_X}\.(?P<word>length)\(\)", _NO_METHOD, "#{x}", _OF_SETS),
    Phrase(r"\.(?P<word>count)\(\)", _NO_METHOD, None, "Put `#` before the set to count it."),
    Phrase(rf"{_X}\.(?P<word>size|length)\b(?![(\[])", "The name `{word}` is not declared.", "#{x}",
           "That is the size of a set.", may_wait=True),
    Phrase(rf"!{_X}\.(?P<word>isEmpty)\(\)", _NO_METHOD, "some {x}", _OF_SETS),
    Phrase(rf"{_X}\.(?P<word>isEmpty)\(\)", _NO_METHOD, "no {x}", _OF_SETS),
    Phrase(rf"{_X}\.(?P<word>isPresent)\(\)", _NO_METHOD, "some {x}"),
    Phrase(rf"{_X}\.(?P<word>keySet)\(\)", _NO_METHOD, "{x}.univ"),
    Phrase(rf"{_X}\.(?P<word>values)\(\)", _NO_METHOD, "{x}[univ]"),
    Phrase(rf"{_X}\.(?P<word>stream|get)\(\)", _NO_METHOD, "{x}"),
    Phrase(rf"\bObjects\.(?P<word>equals)\({_X}, *{_Y}\)", _NO_METHOD, "{x} = {y}"),
    Phrase(rf"{_X}\.(?P<word>equals){_ARGUMENT}", _NO_METHOD, "{x} = {y}"),
    Phrase(rf"{_X}\.(?P<word>contains|containsAll){_ARGUMENT}", _NO_METHOD, "{y} in {x}",
           "For a `seq`, add `.elems`."),
    Phrase(rf"{_X}\.(?P<word>containsKey){_ARGUMENT}", _NO_METHOD, "some {x}[{y}]"),
    Phrase(rf"{_X}\.(?P<word>containsValue){_ARGUMENT}", _NO_METHOD, "{y} in {x}[univ]"),
    Phrase(rf"{_X}\.(?P<word>get){_ARGUMENT}", _NO_METHOD, "{x}[{y}]"),
    Phrase(rf"{_X}\.(?P<word>put)\((?P<key>{_PATH}), *{_Y}\)", _NO_CHANGE,
           "{x}' = {x} ++ {key} -> {y}", _VAR),
    Phrase(rf"{_STATEMENT}(?P<it>{_X}\.(?P<word>add|addAll)(?!\(\d){_ARGUMENT}){_ENDED}",
           _NO_CHANGE, "{x}' = {x} + {y}", _VAR + " A `seq` grows by `{x}.add[{y}]`."),
    Phrase(rf"{_STATEMENT}(?P<it>{_X}\.(?P<word>remove|removeAll)\({_Y}\)){_ENDED}", _NO_CHANGE,
           "{x}' = {x} - {y}", _VAR + " A map loses a key by `{x} - {y} -> univ`."),
    Phrase(rf"{_X}\.(?P<word>clear)\(\)", _NO_CHANGE, "no {x}'", _VAR),
    Phrase(rf"{_X}\.(?P<word>set(?P<field>[A-Z]\w*)){_ARGUMENT}", _NO_CHANGE,
           "{x}.{field}' = {y}", _VAR),
    Phrase(r"(?<=\.)(?P<word>get(?P<field>[A-Z]\w*))\(\)", "A field needs no getter.", "{field}"),
    Phrase(rf"\b(?P<word>Math)\.max{_ARGUMENT}", "Alloy has no `Math`.", "larger[{y}]"),
    Phrase(rf"\b(?P<word>Math)\.min{_ARGUMENT}", "Alloy has no `Math`.", "smaller[{y}]"),
    Phrase(rf"\b(?P<word>Math)\.abs{_ARGUMENT}", "Alloy has no `Math`.",
           "({y} < 0 implies negate[{y}] else {y})"),
    *(Phrase(rf"\b(?P<word>Integer)\.{end.upper()}_VALUE", "The range of `Int` is a scope.",
             f"{end}[Int]", "`for 32 Int` gives Java's.") for end in ("max", "min")),
    Phrase(rf"\b(?P<word>Set)\.of\({_X}, *{_Y}\)", "A set is a union of its elements.",
           "{x} + {y}"),
    Phrase(rf"(?P<name>{_NAME})\(\)", _ROUND, "{name}", "With no arguments it needs no brackets.",
           if_said="with no brackets"),
    Phrase(rf"(?P<name>{_NAME}){_ARGUMENT}", _ROUND, "{name}[{y}]", if_said="`{name}[...]`"),
]

_OPERATORS = [
    Phrase(rf"{_X} *!= *(?P<word>null)\b", _NO_NULL, "some {x}", _LONE, may_wait=True),
    Phrase(rf"{_X} *==? *(?P<word>null)\b", _NO_NULL, "no {x}", _LONE, may_wait=True),
    Phrase(rf"\b(?P<word>null) *!= *{_Y}", _NO_NULL, "some {y}", _LONE, may_wait=True),
    Phrase(rf"\b(?P<word>null) *==? *{_Y}", _NO_NULL, "no {y}", _LONE, may_wait=True),
    Phrase(r"\] *(?P<it>==? *(?P<word>true))\b", "Alloy has no `true`.", "",
           "A formula stands on its own. For the value `True`, `open util/boolean`.",
           may_wait=True),
    Phrase(rf"{_X} +(?P<it>(?P<word>instanceof))\b", _NO_KEYWORD, "in"),
    Phrase(rf"\((?P<x>[A-Z]\w*)\) *(?!(?:in|not|and|or|implies|iff|else)\b)(?=[a-z]){_Y}",
           "Alloy has no casts.", "({y} & {x})", "That is empty for an atom of another type.",
           if_said="formula"),
    Phrase(rf"\b(?:all|some|no) +(?P<it>(?P<type>{_TYPE}) +(?P<name>{_NAME})) *\|", _NAME_FIRST,
           "{name}: {type}"),
    Phrase(rf"{_PRODUCT} *\* *(?=-?[\d#]){_Y}", _TIMES, "mul[{x}, {y}]"),
    Phrase(rf"{_PRODUCT} *\* *{_Y}", _TIMES, "mul[{x}, {y}]", if_said="but `{y}` is an Int"),
    Phrase(rf"{_PRODUCT} \* {_Y}", _TIMES, "mul[{x}, {y}]", if_said="`*` needs a relation"),
    Phrase(rf"{_PRODUCT} \* {_Y}", _TIMES, "mul[{x}, {y}]", if_said="not between two"),
    Phrase(rf"(?=\d){_PRODUCT} *\* *{_Y}", _TIMES, "mul[{x}, {y}]"),
    Phrase(rf"{_PRODUCT}(?: / | */ *(?=[\d#(])){_Y}", "`/` does not divide in Alloy.",
           "div[{x}, {y}]"),
    Phrase(rf"{_PRODUCT} *% *{_Y}", "`%` has no meaning in Alloy.", "rem[{x}, {y}]"),
    Phrase(r"(?<![\w.])\d+\.\d+[fd]?\b", _NO_FRACTIONS, None, _CENTS),
    Phrase(r"\b(?P<x>\d+)L\b", "A number has no suffix.", "{x}"),
    Phrase(r"(?<![\w')\]])'(?P<x>[\w ]+)'", "Alloy has no `char`, and `'` is a prime.", '"{x}"'),
]
# fmt: on

PHRASES = [*_DECLARATIONS, *_STATEMENTS, *_CALLS, *_OPERATORS]
