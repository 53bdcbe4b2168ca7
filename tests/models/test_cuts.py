from silab.journal.records import Trial, Turn, Usage
from silab.models.cuts import Cuts
from silab.questions.forms import Text


def counted(tokens):
    return Turn(stop="answer", usage=Usage(input=tokens))


async def test_a_count_below_one_that_the_server_has_kept_is_not_probed():
    cuts, probes = Cuts(), []

    async def ask(padded):
        probes.append(padded)
        return counted(10_000)

    # Two prompts of unlike length share a count by chance, and then one has a round count.
    for characters, tokens in [(20_000, 5000), (11_000, 3000), (13_000, 3000), (8000, 2048)]:
        trial = Trial(id="t", labels={}, system="", prompt="x" * characters, answer=Text(), seed=0)
        assert await cuts.checked(counted(tokens), trial, [], ask) == [counted(tokens)]
    assert not probes
