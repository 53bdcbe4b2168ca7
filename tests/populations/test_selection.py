import json
from collections import Counter

import pytest

from silab.base.errors import InputError
from silab.populations.packs import Member, Pack, load_pack
from silab.populations.selection import select, stratified_order


def test_filters_combine_and_ignore_case():
    pack = load_pack()
    expected = [one for one in pack.members.values() if one.traits["gender"] == "woman" and one.traits["age"] > 60]
    assert select(pack, ["Gender = Woman", "age>60"]) == expected != []
    assert select(pack, ["region=south|west"]) == select(pack, ["region!=Midwest|Northeast"])


@pytest.mark.parametrize(
    ("condition", "said"),
    [("women", "gender=woman"), ("agee>3", "'age'"), ("party>3", "numeric"), ("party=Democrats", "Democrat")],
)
def test_a_filter_that_would_silently_match_nobody_is_an_error(condition, said):
    with pytest.raises(InputError, match=said):
        select(load_pack(), [condition])


@pytest.mark.parametrize("seed", range(5))
def test_every_beginning_of_the_order_is_stratified(seed):
    parties = ["a"] * 60 + ["b"] * 30 + ["c"] * 10
    members = [Member(persona_id=str(place), traits={"party": party}) for place, party in enumerate(parties)]
    order = stratified_order(members, seed)
    assert order == stratified_order(reversed(members), seed) != stratified_order(members, seed + 1)
    for size in range(1, 101):
        counts = Counter(one.traits["party"] for one in order[:size])
        assert all(abs(counts[party] - size * parties.count(party) / 100) < 2 for party in "abc")


def real_pack(*towns):
    people = ({"persona_id": f"p{n}", "modules": {"home": {"town": town}}} for n, town in enumerate(towns))
    files = {f"{person['persona_id']}.json": json.dumps(person) for person in people}
    return Pack({"pack.yaml": "{name: real, generated: false, modules: {home: [town]}}", **files})


def test_a_real_persona_gives_no_contact_details():
    assert real_pack("Au, ann@example.org").persona("p0").modules == {"home": {"town": "Au, [email]"}}


def test_a_mistyped_filter_names_no_rare_value():
    with pytest.raises(InputError, match="Berlin") as refusal:
        select(real_pack("Kleinau", *["Berlin"] * 10), ["town=Kleinao"])
    assert "Kleinau" not in str(refusal.value)
