"""A graph of calls in the text that `templates/AlloyGraph.java` reads."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from alloy_kernel.diagnostics import Span
from alloy_kernel.instances.trace import Atom, State, Tuples, atom_order, sorted_tuples
from alloy_kernel.java.java_text import token
from alloy_kernel.java.members import Member, Members
from alloy_kernel.semantics.typed import Field, Sig
from alloy_kernel.systems.testgen.call_graph import Arrival, CallGraph, DriverCall, ModelLine
from alloy_kernel.text.verdicts import clipped

_LONGEST_QUOTE = 200


def quoted_line(span: Span) -> str:
    """With a file's name but not its folder, which differs between machines."""
    source = span.source
    start = source.text.rfind("\n", 0, span.start) + 1
    end = source.text.find("\n", span.end)
    text = " ".join(source.text[start : end if end >= 0 else None].split())
    text = text if len(text) <= _LONGEST_QUOTE else " ".join(span.text.split())
    name = source.path.name if source.path else source.name
    return clipped(f"{name}, line {span.line}: {text}", len(name) + _LONGEST_QUOTE)


class GraphText:
    def __init__(self, members: Members) -> None:
        self._members = members
        self._keys: dict[ModelLine, str] = {}
        self._quotes: dict[str, tuple[str, dict[str, None]]] = {}  # each key, and what it sets

    def lines(self, graph: CallGraph, init: Span) -> list[str]:
        body = list(self._body(graph, init))
        quotes = (
            f"line {' '.join([key, *sets])} | {quote}"
            for quote, (key, sets) in self._quotes.items()
        )
        return [f"{line}\n" for line in (*quotes, *body)]

    def call(self, call: DriverCall) -> str:
        name = token(self._members.actions[call.action].name)
        return f"{name}[{', '.join(map(self._tuples, call.arguments))}]"

    def _body(self, graph: CallGraph, init: Span) -> Iterator[str]:
        for number, setup in enumerate(graph.setups):
            yield f"setup {number}"
            yield from self._values(self._members.constants, setup.values)
            yield f"  start[] => {self._arrivals(setup.starts)}{self._cited([ModelLine(init)])}"
        arrivals = chain(
            *(s.starts for s in graph.setups), *(o.arrivals for o in graph.every_offer())
        )
        needed = {each.state for each in arrivals}.union(graph.offers)
        for number, state in enumerate(graph.states):
            yield f"state {number}"
            yield from self._values(self._members.observers, state) if number in needed else ()
            for offer in graph.offers.get(number, ()):
                ends = "refused" if offer.is_refused else self._arrivals(offer.arrivals)
                yield f"  {self.call(offer.call)} => {ends}{self._cited(offer.lines)}"

    def _values(self, members: Mapping[Sig | Field, Member], state: State) -> Iterator[str]:
        for relation, member in members.items():
            yield f"  {token(member.name)} = {self._tuples(self._members.rows(relation, state))}"

    def _arrivals(self, arrivals: Sequence[Arrival]) -> str:
        def spelled(arrival: Arrival) -> str:
            moved = sorted(arrival.renaming, key=atom_order)
            pairs = (f"{self._atom(old)}:{self._atom(arrival.renaming[old])}" for old in moved)
            return " ".join([str(arrival.state), *pairs])

        return " | ".join(map(spelled, arrivals))

    def _cited(self, lines: Sequence[ModelLine]) -> str:
        keys = dict.fromkeys(self._keys.get(line) or self._new_key(line) for line in lines)
        return f" # {' '.join(keys)}" if keys else ""

    def _new_key(self, line: ModelLine) -> str:
        """The line's number, with primes if another quote has that too."""
        key, taken = str(line.span.line), {each for each, _ in self._quotes.values()}
        while key in taken:
            key += "'"
        key, sets = self._quotes.setdefault(quoted_line(line.span), (key, {}))
        sets.update((token(self._members.observers[each].name), None) for each in line.relations)
        return self._keys.setdefault(line, key)

    def _tuples(self, tuples: Tuples) -> str:
        rows = ("->".join(map(self._atom, row)) for row in sorted_tuples(tuples))
        return " + ".join(rows) or "none"

    def _atom(self, atom: Atom) -> str:
        if isinstance(atom, int):
            return str(atom)
        return f"'{token(atom[1:-1])}'" if atom[0] == '"' else token(self._members.atom(atom))
