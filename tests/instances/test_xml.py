from dataclasses import replace
from xml.etree.ElementTree import fromstring

from support.traces import rows, trace_of

from alloy_kernel.instances.trace import Witness
from alloy_kernel.instances.xml import to_xml


def instances(trace):
    return fromstring(to_xml(trace, trace.module.commands[0])).findall("instance")


def labels(element):
    return [atom.get("label") for atom in element.iter("atom")]


def test_signatures_fields_and_witnesses():
    model = """
        abstract sig A { f: A -> Int } one sig B extends A {} sig C in A {}
        run show {} for 3 but 5 Int, exactly 1 A
    """
    trace = trace_of(model, {"A": "B$0", "B": "B$0", "C": "B$0", "f": "B$0->B$0->-2"})
    witness = Witness("$show_x", trace.module.sigs[0].this, rows("B$0"))
    (instance,) = instances(replace(trace, witnesses=(witness,)))
    assert instance.get("command") == "Run show for 3 but 5 int, exactly 1 this/A"
    assert (instance.get("maxtrace"), instance.get("tracelength")) == ("-1", "1")
    named = {element.get("label"): element for element in instance}
    by_id = {element.get("ID"): label for label, element in named.items()}
    assert len(by_id) == len(instance)

    def types(label):
        return [by_id[each.get("ID")] for each in named[label].iter("type")]

    assert (labels(named["this/A"]), named["this/A"].get("abstract")) == ([], "yes")
    assert (labels(named["this/B"]), named["this/B"].get("one")) == (["B$0"], "yes")
    assert by_id[named["this/B"].get("parentID")] == "this/A"
    assert (named["this/C"].get("parentID"), types("this/C")) == (None, ["this/A"])
    assert (labels(named["f"]), types("f")) == (["B$0", "B$0", "-2"], ["this/A", "this/A", "Int"])
    assert (named["$show_x"].tag, labels(named["$show_x"])) == ("skolem", ["B$0"])


def test_a_trace_is_one_instance_for_each_state():
    states = instances(trace_of("var sig A {}", {}, {"A": "A$0"}, {"A": "A$1"}, loop=1))
    assert [labels(state) for state in states] == [[], ["A$0"], ["A$1"]]
    assert {(state.get("tracelength"), state.get("looplength")) for state in states} == {("3", "2")}


def test_strings_stay_text():
    (instance,) = instances(trace_of("sig A {}", strings=("\"<a & 'b'>\n\x01\"",)))
    assert labels(instance) == ["\"<a & 'b'>\n\\x01\""]
