"""Which parts of the languages a piece of a lesson uses, and which a piece of its prose shows."""

import re
from contextlib import suppress
from dataclasses import fields

from alloy_kernel.diagnostics import AlloyError, Source
from alloy_kernel.notebook.cell_parts import split_cell
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.lexer import BUILT_IN_NAMES, KEYWORDS, tokenize
from alloy_kernel.syntax.parser import parse_expression, parse_module

_MULTIPLICITIES = {"one", "lone", "some", "set"}
_LIBRARY = BUILT_IN_NAMES | {"plus", "minus", "mul", "div", "rem", "min", "max", "steps"}
_TAKE_FORMULAS = {"%%run", "%%check", "%%exercise"}
_SPELT_IN_PLUSCAL = re.compile(
    r"\\[A-Za-z]+|:=|==|=>|~>|\|->|<<|<>|\[\]|\.\.|/\\|\\/|#|\b[A-Z_]{5,}\b|\b(?:Len|Head|Tail|Append"
    r"|process|variables|await|fair|goto|either|with|procedure|call|macro|define|self|pc|while|if)\b"
)


def used_in_cell(text):
    parts = split_cell(Source("cell", text))
    found = _in_alloy(parts.alloy.text) if parts.alloy else set()
    for call in parts.before + parts.after:
        name, arguments, body = call.name.text, call.arguments.text, call.body.text
        found |= {name, *re.findall(r"--\w+", arguments)}
        if scope := re.search(r"\b(for|expect) [^{}]*?(?= --|$)", arguments):
            found |= _in_alloy(f"run {{}} {scope[0]}") - {"run"}
        for formula in re.findall(r"\{.*?\}", arguments):
            found |= used_in_formula(formula)
        if name == "%%scratch":
            found |= used_in_cell(body)
        elif name == "%%pluscal":
            found |= {f"PlusCal's {each}" for each in _SPELT_IN_PLUSCAL.findall(body)}
        elif name == "%why":
            found |= used_in_formula(arguments)
        elif name in _TAKE_FORMULAS and body.strip():
            found |= used_in_formula(body)
    return found


def used_in_formula(text):
    return set(_walk(parse_expression(Source("formula", text))))


def shown_in_prose(markdown, is_about_pluscal=False):
    """Only code in a sentence counts. `some` means three things, so two of them need a sample."""
    found = set()
    for code in re.findall(r"`([^`\n]+)`", re.sub(r"```.*?```", "", markdown, flags=re.S)):
        code = code.replace("\\|", "|").replace("…", "x")
        found |= {code, *re.findall(r"%%?\w+|--\w+", code)}
        if is_about_pluscal:
            found |= {f"PlusCal's {each}" for each in _SPELT_IN_PLUSCAL.findall(code)}
        for text in (code, f"{code} {{}}", f"run {{}} {code}"):
            with suppress(AlloyError):
                found |= _in_alloy(text, is_one_formula=True) - ({"run"} - {code.split()[0]})
                break
    return found


def _in_alloy(text, is_one_formula=False):
    source = Source("cell", text)
    try:
        return set(_walk(parse_module(source).paragraphs))
    except AlloyError:
        formula = parse_expression(source)
        is_java = is_one_formula and isinstance(formula, tree.Block)  # `f(x)` reads as two formulas
        return set() if is_java else set(_walk(formula))


def _walk(node, is_bound=False):
    if isinstance(node, tree.Paragraph):
        yield from _of_paragraph(node)
        for field in fields(node):
            yield from _walk(getattr(node, field.name), is_bound=field.name == "result")
    elif isinstance(node, tree.Unary) and is_bound and node.op in _MULTIPLICITIES:
        yield node.op
        yield from _walk(node.operand)
    elif isinstance(node, list | tuple) and type(node).__name__ != "Span":
        yield from _of_expression(node)
        for child in node:
            yield from _walk(child, is_bound=isinstance(node, tree.Decl))


def _of_paragraph(paragraph):
    head = paragraph.span.text.partition("{")[0]
    words = [each.text for each in tokenize(head)]
    match paragraph:
        case tree.Command():
            tail = paragraph.span.text[paragraph.target.span.end - paragraph.span.start :]
            yield from KEYWORDS & {paragraph.kind, *tail.split()}
        case tree.Sig():
            yield "sig"
            yield from (f"{word} sig" for word in words[: words.index("sig")] if word != "var")
            yield from {"var", "extends"} & set(words)
            if paragraph.relation == "in":
                yield "sig … in …"
            if paragraph.fact:
                yield "sig … {…} {…}"
        case _:
            yield words[0]


def _of_expression(node):
    match node:
        case tree.Unary(op=op) if op in _MULTIPLICITIES | {"no"}:
            yield f"{op} …"
        case tree.Binary(op="!in"):
            yield "not in"
        case tree.Unary(op=op) | tree.Binary(op=op) | tree.Chain(op=op):
            yield op
        case tree.Quantified(op=op):
            yield "{ x: … | … }" if op == "set" else f"{op} x: … | …"
        case tree.Arrow():
            yield "->"
        case tree.Box():
            yield "f[…]"
        case tree.Conditional():
            yield "else"
        case tree.Let():
            yield "let"
        case tree.Decl():
            yield from ["disj"] * node.disjoint + ["var"] * node.is_var
        case tree.TypeScope(is_open=True):
            yield "1.. steps"
        case tree.Name(text=text):
            yield from {text} & _LIBRARY | set(text) & {"'", "$"}
