import pytest

from silab.base.errors import InputError
from silab.tables import read_table


@pytest.fixture
def table(tmp_path):
    def read(text):
        (tmp_path / "t.csv").write_text(text, encoding="utf-8")
        return read_table(tmp_path / "t.csv")

    return read


def texts(table, column="a"):
    return [row.text(column) for row in table.rows()]


def test_prolific_keeps_only_those_who_took_part(table):
    statuses = ["APPROVED", "RETURNED", "TIMED-OUT", "REJECTED", "SCREENED OUT", "ACTIVE", "AWAITING REVIEW"]
    read = table("Submission id,Status,a\n" + "".join(f"s{n},{status},{n}\n" for n, status in enumerate(statuses)))
    assert texts(read) == ["0", "6"]
    assert read.notes[0].startswith("Left out 5 row(s) that Prolific marks")


def test_an_unknown_status_is_never_guessed(table):
    with pytest.raises(InputError, match="row 3: 'APPROVD' is no status"):
        table("Submission id,Status,a\ns1,APPROVED,1\ns2,APPROVD,2\n")


def test_approved_and_rejected_may_be_a_studys_own_conditions(table):
    assert texts(table("Participant id,Status,a\np1,approved,x\np2,rejected,y\n")) == ["x", "y"]


def test_what_prolific_withdrew_is_missing_in_any_file(table):
    read = table("a,b\nCONSENT_REVOKED,1\nDATA_EXPIRED,2\n30,3\n")
    assert texts(read) == [None, None, "30"]
    assert [row.number("a") for row in read.rows()] == [None, None, 30]


def test_otree_loses_unopened_links_bots_and_demos(table):
    header = "participant.code,participant._index_in_pages,participant._is_bot,session.is_demo,gym.1.player.a\n"
    read = table(header + "c1,3,0,0,x\nc2,0,0,0,\nc3,3,1,0,no\nc4,3,0,1,no\nc5,2,0,0,y\n")
    assert texts(read) == ["x", "y"]
    assert read.notes == ["Left out 3 row(s) that oTree marks as no respondent's: 1 bot, 1 demo, 1 never began."]


def test_otree_rounds_are_one_column_only_where_they_agree(table):
    read = table("gym.1.player.a,gym.2.player.a,gym.1.player.b,gym.2.player.b\nx,x,1,1\n,y,1,2\n")
    assert texts(read) == ["x", "y"]
    with pytest.raises(InputError, match=r"row 3: the columns 'gym.1.player.b' and 'gym.2.player.b' could both be 'b'"):
        read.find("b")
