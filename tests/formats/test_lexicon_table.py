import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mentionary import Entry, Lexicon, MentionaryError, read_lexicon
from mentionary.formats.lexicon_table import lexicon_lines

PARTS = [
    Entry("Ölpumpe", "Part", "007", ("oil pump", "pump")),
    Entry("seal, rotary", "Part", "008"),
    Entry("valve", "Part", "009"),
]
CSV = (
    "id,name,type,synonyms\n007,Ölpumpe,Part,oil pump|pump\n"
    '008,"seal, rotary",Part,\n009,valve,Part,\n'
)
TSV = "007\tÖlpumpe\tPart\toil pump|pump\n008\tseal, rotary\tPart\n009\tvalve\tPart\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CSV),
        ("a.csv", CSV.partition("\n")[2]),
        ("a.csv", CSV.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.csv", CSV.encode("cp1252")),
        ("a.csv", "Parts, as of May\n\n" + CSV.replace("id,name", " ID , Name ")),
        ("a.csv", "id;name;type;synonyms\n" + TSV.replace("\t", ";")),
        ("a.tsv", TSV),
        ("a.txt", ("Nummer\tTeil\tArt\tAndere\n" + TSV).encode("utf-16")),
    ],
)
def test_ways_of_saving_a_table(write, name, content):
    assert list(read_lexicon(write(name, content))) == PARTS


def test_type_before_name_with_no_header(write):
    lexicon = read_lexicon(write("a.txt", "Drug\taspirin\nDrug\theparin\nDisease\tgout\n"))
    assert [(e.id, e.type) for e in lexicon] == [
        ("aspirin", "Drug"),
        ("gout", "Disease"),
        ("heparin", "Drug"),
    ]


def test_a_plain_list_takes_its_type_from_the_file_or_the_caller(write):
    path = write("parts.txt", "valve\nseal, rotary\n")
    assert [(e.name, e.type) for e in read_lexicon(path)] == [
        ("seal, rotary", "parts"),
        ("valve", "parts"),
    ]
    assert read_lexicon(path, type="Part").types == ("Part",)


def test_types_that_differ_only_in_spelling_get_a_warning(write, caplog):
    read_lexicon(write("a.csv", "name,type\nvalve,Part\nseal,parts\n"))
    assert "'Part' and 'parts' are two types" in caplog.text


def test_columns_can_be_chosen(write):
    path = write("a.csv", "German,English\nVentil,valve\n")
    lexicon = read_lexicon(path, columns={"name": "english", "synonyms": "1"}, type="Part")
    assert list(lexicon) == [Entry("valve", "Part", "valve", ("Ventil",))]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Ventil,valve\nPumpe,pump\n", "line 1: cannot tell which column"),
        ("name,type\nvalve,Part\nseal, rotary,Part\n", "line 3: the row has more than 2 cells"),
        ("name,type\n,Part\n", "line 2: the row has no name"),
        ("name,type\nvalve,\n", "line 2: the row has no type"),
        ('name,type\n"valve,Part\nseal,Part\n', "line 2: broken quoting"),
        ("Parts\nPart,valve\nPart,seal\nPart,pump\n", "line 1: the row has no name"),
        ('name\ttype\n"valve\nseal"\tPart\nx\tPart\n', "line 2: a quoted cell holds"),
        ("name,type\n", "line 1: the lexicon has no entries"),
        ("", "line 1: the lexicon has no entries"),
        (b"PK\x03\x04\x00", "line 1: this is a binary file"),
        ("name\n青霉素\n".encode("gbk"), "line 2: this is not UTF-8"),
    ],
)
def test_errors_name_the_file_and_line(write, content, message):
    with pytest.raises(MentionaryError, match=f"a.csv, {message}"):
        read_lexicon(write("a.csv", content))


CELLS = st.text("ab|\\\"'=+,; é", min_size=1).map(lambda text: " ".join(text.split())).filter(bool)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(CELLS, CELLS, st.lists(CELLS, max_size=3)), min_size=1, max_size=5))
def test_a_written_table_reads_back_and_holds_no_formula(write, rows):
    lexicon = Lexicon(
        Entry(name, kind, str(n), tuple(own)) for n, (name, kind, own) in enumerate(rows)
    )
    table = "".join(lexicon_lines(lexicon))
    assert list(read_lexicon(write("a.tsv", table))) == list(lexicon)
    assert "\t=" not in table


def test_names_are_forced_and_blocked_one_by_one_or_by_the_row(write):
    rows = "name,type,synonyms,Force,Block\nlead,Metal,Pb|NO,lead,NO\nplacebo,Drug,sham,no,Yes\n"
    lexicon = read_lexicon(write("list.csv", rows))
    assert [(entry.forced, entry.blocked) for entry in lexicon] == [
        (("lead",), ("NO",)),
        ((), ("placebo", "sham")),
    ]
    again = read_lexicon(write("again.tsv", "".join(lexicon_lines(lexicon))))
    assert again.entries == lexicon.entries


def test_a_name_cannot_be_both_forced_and_blocked(write):
    with pytest.raises(MentionaryError, match="line 2: 'lead' is both forced and blocked"):
        read_lexicon(write("list.csv", "name,force,block\nlead,x,x\n"))


def test_a_type_is_described_once_and_the_description_is_written_back(write):
    rows = 'name,type,Type description\nvalve,Part,"a piece, of a machine"\nseal,Part,\n'
    lexicon = read_lexicon(write("list.csv", rows))
    assert lexicon.type_descriptions == {"Part": "a piece, of a machine"}
    again = read_lexicon(write("again.tsv", "".join(lexicon_lines(lexicon))))
    assert again.entries == lexicon.entries
