from silab.designs.plan.chance.gates import gates_of
from tests.qsf import block, branch, chose, field_is, flow_of, question, setting


def gates(*steps):
    flow = flow_of(*steps)
    found = gates_of(flow, ())
    return {
        item.name: {flow.items[gate].name for gate in found[item.id]}
        for item in flow.items.values()
        if item.id in found
    }


def skip_to(target):
    return [{"Locator": "q://QIDa/SelectableChoice/2", "Condition": "Selected", "SkipToDestination": target}]


def test_a_skip_hides_what_it_passes_over_unless_it_screens_out():
    def skipping(target):
        return gates(block("b", question("a", SkipLogic=skip_to(target)), question("b"), question("c")), question("d"))

    assert skipping("QIDc") == {"b": {"a"}}
    assert skipping("ENDOFBLOCK") == {"b": {"a"}, "c": {"a"}}
    assert skipping("ENDOFSURVEY") == {}


def test_a_gate_counts_through_a_field_and_through_another_gate():
    steps = question("a"), branch(chose("a", 1), setting(owner="yes")), branch(field_is("owner", "yes"), question("b"))

    assert gates(*steps, branch(chose("b", 1), question("c")), question("d")) == {"b": {"a"}, "c": {"a", "b"}}
