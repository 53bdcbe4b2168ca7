from hypothesis import given
from hypothesis import strategies as st

from silab.sittings.merging import ScriptPassage, merged

LONG = ScriptPassage("long " * 50)
PASSAGES = st.sampled_from(
    [LONG, ScriptPassage("other " * 50), ScriptPassage("short"), ScriptPassage("asked", is_landmark=True)]
)


@given(st.dictionaries(st.sampled_from("ABCD"), st.lists(PASSAGES, max_size=8), min_size=1))
def test_each_version_reads_just_what_it_did_before(versions):
    stretches = list(merged(versions))
    for name, passages in versions.items():
        assert [passage for names, own in stretches if name in names for passage in own] == passages


def test_a_long_shared_text_stands_once_and_a_short_one_stays_with_its_version():
    hello = ScriptPassage("Hello.")
    versions = {name: [LONG, ScriptPassage(name), hello, ScriptPassage(name * 2)] for name in "AB"}
    assert [(names, len(passages)) for names, passages in merged(versions)] == [(["A", "B"], 1), (["A"], 3), (["B"], 3)]
