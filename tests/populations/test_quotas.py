from collections import Counter

import pytest

from silab.populations.making.blank import generate_blank
from silab.populations.making.writing import write_pack
from silab.populations.packs import load_pack
from silab.populations.selection import Panel, part_of

MARGINS = """\
sex: {woman: 50%, man: 50%}
age: {18-39: 30%, 40-59: 35%, 60-85: 35%}
town: {small: 10%, middling: 20%, large: 70%}
"""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quotas")
    (folder / "margins.yaml").write_text(MARGINS)
    made = generate_blank(200, 0, folder / "margins.yaml")
    write_pack(folder / "pack", made.info, made.personas)
    return dict(load_pack(folder / "pack").files)


@pytest.mark.parametrize("where", [(), ["town=large"]])
@pytest.mark.parametrize("seed", range(5))
def test_the_quotas_hold_in_any_first_n(files, seed, where):
    members = Panel("quotas", files, where, seed).members
    whole = Counter(pair for member in members for pair in member.traits.items())
    assert len({member.persona_id for member in members}) == len(members) == (140 if where else 200)
    seen = Counter()
    for n, member in enumerate(members, start=1):
        seen.update(member.traits.items())
        assert max(abs(seen[pair] - n * count / len(members)) for pair, count in whole.items()) < 1


def test_a_seed_gives_its_own_order_every_time(files):
    first, again, other = (Panel("quotas", files, (), seed).members[:40] for seed in (0, 0, 1))
    assert first == again != other
    assert sum(member.traits["sex"] == "woman" for member in first) == 20


def test_each_phase_of_a_survey_keeps_the_quotas(files):
    ordered = Panel("quotas", files, (), 0).members
    phases = [part_of(ordered, phase, 4, 0) for phase in range(4)]
    assert len({member.persona_id for phase in phases for member in phase}) == 200
    assert [sum(member.traits["sex"] == "woman" for member in phase[:20]) for phase in phases] == [10] * 4
