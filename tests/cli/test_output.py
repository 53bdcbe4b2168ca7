from silab.cli.output import ANSWER_WIDTH, print_blocks
from silab.display.blocks import Table


def test_only_the_first_line_of_a_long_row_stands_out(capsys):
    words = " ".join(["word"] * 60)
    print_blocks([Table("Title", ["", "effect"], [[words, "+1"], ["short", "-2"]], brief=True)])

    _, *lines = capsys.readouterr().out.splitlines()
    assert [len(line) - len(line.lstrip()) for line in lines] == [2, 4, 4, 4, 2]
    assert " ".join(lines).split() == [*words.split(), "+1", "short", "-2"]
    assert max(map(len, lines)) <= ANSWER_WIDTH
