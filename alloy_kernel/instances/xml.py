"""A trace in the Alloy Analyzer's XML format: one `<instance>` for each state, then the model."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from alloy_kernel.instances.trace import Atom, State, Trace, Tuples, own_atoms, sorted_tuples
from alloy_kernel.instances.xml_sources import source_files
from alloy_kernel.semantics.typed import INT, NONE, SEQ_INT, STRING, UNIV, Command, Field, Sig, Type

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_xml(trace: Trace, command: Command) -> str:
    root = Element("alloy", builddate="alloy-kernel")
    writer = _InstanceWriter(trace)
    files = source_files(trace.module)
    header = _header(trace, command, next(iter(files)))
    for state in trace.states:
        writer.write_state(SubElement(root, "instance", header), state)
    for filename, content in files.items():
        SubElement(root, "source", filename=filename, content=content)
    indent(root)
    text = tostring(root, encoding="unicode")
    return _NOT_IN_XML.sub(lambda found: ascii(found[0])[1:-1], text) + "\n"


def _header(trace: Trace, command: Command, filename: str) -> dict[str, str]:
    scopes = trace.scopes
    least, greatest = scopes.steps or (-1, -1)
    attributes = {
        "bitwidth": scopes.bitwidth,
        "maxseq": scopes.max_seq,
        "mintrace": least,
        "maxtrace": greatest,
        "command": _title(command),
        "filename": filename,
        "tracelength": len(trace.states),
        "looplength": len(trace.states) - trace.loop,
    }
    return {name: str(value) for name, value in attributes.items()}


def _title(command: Command) -> str:
    """The command as the Analyzer lists it: "Check put for 3 but 5 int"."""
    scope = command.scope
    parts = [f"{n} {unit}" for n, unit in ((scope.bitwidth, "int"), (scope.max_seq, "seq")) if n]
    if scope.max_steps or scope.unbounded_steps:
        least = f"{scope.min_steps}.." if scope.min_steps else ""
        parts.append(f"{least}{scope.max_steps or ''} steps")
    parts += [f"{'exactly ' * one.exact}{one.count} {_label(one.sig)}" for one in scope.sigs]
    clauses = [] if scope.overall is None else [str(scope.overall)]
    clauses += [", ".join(parts)] if parts else []
    title = f"{command.kind.title()} {command.label}"
    title += f" for {' but '.join(clauses)}" if clauses else ""
    return title if command.expect is None else f"{title} expect {command.expect}"


def _label(sig: Sig) -> str:
    return sig.name if sig.is_builtin or "/" in sig.name else f"this/{sig.name}"


def _flags(**flags: bool) -> dict[str, str]:
    return {name: "yes" for name, is_set in flags.items() if is_set}


class _InstanceWriter:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._sigs = [SEQ_INT, INT, UNIV, STRING, *trace.module.sigs]
        relations: list[Sig | Field] = [*self._sigs, *trace.module.fields]
        self._ids = {relation: str(number) for number, relation in enumerate(relations)}

    def write_state(self, instance: Element, state: State) -> None:
        for sig in self._sigs:
            self._write_sig(instance, sig, state)
            for member in sig.fields:
                flags = _flags(private=member.is_private, meta=member.is_meta, var=member.is_var)
                ids = {"ID": self._ids[member], "parentID": self._ids[sig]}
                element = Element("field", {"label": member.name, **ids, **flags})
                self._write_relation(instance, element, state[member], member.type)
        for number, witness in enumerate(self._trace.witnesses, len(self._ids)):
            element = Element("skolem", label=witness.name, ID=str(number))
            self._write_relation(instance, element, witness.value, witness.variable.type)

    def _write_sig(self, instance: Element, sig: Sig, state: State) -> None:
        element = SubElement(instance, "sig", label=_label(sig), ID=self._ids[sig])
        if sig is not UNIV and not sig.subset_of:
            element.set("parentID", self._ids[sig.parent or UNIV])
        element.attrib |= _flags(
            builtin=sig.is_builtin,
            abstract=sig.is_abstract,
            **{sig.multiplicity: sig.multiplicity != "set"},
            private=sig.is_private,
            meta=sig.is_meta,
            exact=sig.equals_parents,
            enum=sig.is_enum,
            var=sig.is_var or (sig is UNIV and self._universe_varies()),
        )
        for atom in self._own_atoms(sig, state):
            SubElement(element, "atom", label=str(atom))
        for parent in sig.subset_of:
            if parent is not NONE:
                SubElement(element, "type", ID=self._ids[parent])

    def _universe_varies(self) -> bool:
        return any(sig.is_var and not sig.parent and not sig.subset_of for sig in self._sigs)

    def _own_atoms(self, sig: Sig, state: State) -> list[Atom]:
        """An atom is listed under its most specific signature, and an integer under none."""
        if sig.is_builtin:
            return list(self._trace.scopes.strings) if sig is STRING else []
        return [row[0] for row in sorted_tuples(own_atoms(state, sig))]

    def _write_relation(
        self, instance: Element, element: Element, rows: Tuples, declared: Type
    ) -> None:
        products = [columns for columns in declared.products if NONE not in columns]
        if not products:  # the format cannot say `none`
            return
        instance.append(element)
        for row in sorted_tuples(rows):
            entry = SubElement(element, "tuple")
            for atom in row:
                SubElement(entry, "atom", label=str(atom))
        for columns in products:
            types = SubElement(element, "types")
            for sig in columns:
                SubElement(types, "type", ID=self._ids[sig])
