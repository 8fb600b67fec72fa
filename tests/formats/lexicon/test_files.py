import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mentionary import Entry, Lexicon, MentionaryError, load, lookup, read_lexicon
from mentionary.formats.lexicon.files import lexicon_lines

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
        ('name\ttype\n"valve\tPart\npipe 2"\tPart\n', "line 2: broken quoting"),
        ("name,type\n", "line 1: the lexicon has no entries"),
        ("", "line 1: the lexicon has no entries"),
        (b"\x7fELF\x00", "line 1: this is a binary file"),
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
        Entry(name, kind, str(n), tuple(more)) for n, (name, kind, more) in enumerate(rows)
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


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [("Force", "120", "1"), ("Force", "12 N", "3.5 kN"), ("Block", "A", "X"), ("Block", "1", "2")],
)
def test_an_unrelated_column_is_neither_obeyed_nor_passed_over(write, header, first, second):
    path = write("a.csv", f"name,type,{header}\nspring,Part,{first}\nvalve,Part,{second}\n")
    with pytest.raises(MentionaryError, match=f'line 2: .*"{header.lower()}": "3".*"unused": "3"'):
        read_lexicon(path)
    unused = read_lexicon(path, columns={"unused": "3"})
    assert list(unused) == list(Lexicon(Entry(n, "Part") for n in ("spring", "valve")))
    chosen = read_lexicon(path, columns={header.lower(): "3"})
    assert any(entry.forced or entry.blocked for entry in chosen)


def test_a_ruling_on_a_longer_name_is_obeyed(entries):
    [entry] = entries("a.csv", "name,block,Match case\nlead,lead time|leads,yes\n")
    assert (entry.blocked, entry.match_case) == (("lead time", "leads"), True)
    assert entries("a.tsv", "".join(lexicon_lines([entry]))) == [entry]


def test_a_list_may_start_with_a_word_that_could_head_a_column(write):
    for first in ("Block", "Force", "English"):
        assert len(read_lexicon(write("a.txt", f"{first}\nvalve\n"))) == 2


def test_a_second_list_rules_on_the_synonyms_of_the_first(write):
    rulings = write("rulings.csv", "id,name,type,block\n007,Ölpumpe,Part,pump\n")
    assert read_lexicon(write("a.csv", CSV), rulings).get("007").blocked == ("pump",)


def test_a_written_table_keeps_semicolons_and_any_blocked_name(write, caplog):
    entries = [Entry("a", "T", "1", ("b; c", "d, e")[:n], blocked=("z",)) for n in (1, 2)]
    for entry in entries:
        assert list(read_lexicon(write("a.tsv", "".join(lexicon_lines([entry]))))) == [entry]
    assert not caplog.text


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("id,name,synonyms\n007,pump,Pumpe; P-1\n", {}),
        ('id\tname\tsynonyms\n007\tpump\t"Pumpe\nP-1"\n', {}),
        ('id,name,synonyms\n007,pump,"Pumpe, P-1"\n', {"separator": ","}),
        ("id,name,synonyms\n007,pump,\"['Pumpe', 'P-1']\"\n", {}),
        ("id,name,Synonym 1,Synonym 2\n007,pump,Pumpe,P-1\n", {}),
        ("id,name,synonyms\n007,pump,['Pumpe' 'P\\x2d1']\n", {}),
        ("id,name,German,Part number\n007,pump,Pumpe,P-1\n", {}),
        ("id,name,synonym\n007,pump,Pumpe\n007,pump,P-1\n", {}),
        ("Part ID,Part name,Aliases\n007,pump,Pumpe|P-1\n", {}),
        ("# exported in May\n#\n# id,name,synonyms\n007,pump,Pumpe|P-1\n", {}),
        ("# exported\nParts,,\n# id,name,synonyms\n#\n007,pump,Pumpe|P-1\n", {}),
        ("```csv\nid,name,synonyms\n007,pump,Pumpe|P-1\n```\n", {}),
        ("id,A,B,C\n007,pump,Pumpe,P-1\n", {"columns": {"name": "A", "synonyms": ["B", "4"]}}),
        ("id,name,alias,code\n007,pump,Pumpe|P-1,x\n", {"columns": {"unused": "code"}}),
    ],
)
def test_ways_of_giving_synonyms(write, content, options):
    [entry] = read_lexicon(write("Part.csv", content), **options)
    assert (entry.id, entry.name, set(entry.synonyms)) == ("007", "pump", {"Pumpe", "P-1"})


def test_commas_among_synonyms_get_a_warning(write, caplog):
    [entry] = read_lexicon(write("a.csv", 'name,synonyms\nseal,"seal, rotary"\n'))
    assert entry.synonyms == ("seal, rotary",)
    assert "line 2: 'seal, rotary' is read as one synonym" in caplog.text


def test_a_part_number_is_a_name_and_stands_in_for_the_id(write):
    path = write("Part.csv", "Part No.,Description\n6204-2RS,bearing\n")
    assert list(read_lexicon(path)) == [Entry("bearing", "Part", "6204-2RS", ("6204-2RS",))]


def test_two_languages_and_no_name_are_ambiguous(write):
    with pytest.raises(MentionaryError, match=r"names \(German, English, Part number\).*columns="):
        read_lexicon(write("a.csv", "German,English,Part number\nVentil,valve,1\n"))


def test_bad_rows_can_be_skipped(write):
    errors = []
    path = write("a.csv", 'name,type\nvalve,Part\n,Part\n"a"b,Part\nx,y,z\nseal,Part\n')
    assert [entry.name for entry in read_lexicon(path, on_error=errors.append)] == ["seal", "valve"]
    assert sorted(str(error).split("line ")[1][0] for error in errors) == ["3", "4", "5"]


def test_a_large_saved_model_loads_without_folding_or_checking_each_name(tmp_path, monkeypatch):
    """What keeps 500,000 names within seconds. `benchmarks.scale` times it."""
    entries = (Entry(f"part {n}", "Part", str(n), (f"p{n}",)) for n in range(3000))
    lookup(Lexicon(entries)).save(tmp_path / "model")
    monkeypatch.delattr("mentionary.lexicon.matching.name_key")
    for slow in ("rows.with_overrides", "tables.clear_placeholders", "tables.mend_names"):
        monkeypatch.delattr(f"mentionary.formats.lexicon.{slow}")
    assert len(load(tmp_path / "model").lexicon) == 3000


def test_spellings_that_never_mean_an_entry_merge_and_are_written_back(write):
    rows = "id,name,Never\n1,engine,engine oil|no\n1,engine,search engine\n"
    [entry] = read_lexicon(write("a.csv", rows))
    assert (entry.never, entry.synonyms) == (("engine oil", "no", "search engine"), ())
    assert list(read_lexicon(write("a.tsv", "".join(lexicon_lines([entry]))))) == [entry]
