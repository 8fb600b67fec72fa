"""Lists as people type and paste them."""

import pytest

from mentionary import Entry, MentionaryError

NAMES = ["elm", "oak", "red ash"]


def names(entries):
    return sorted(entry.name for entry in entries)


@pytest.mark.parametrize("suffix", ["txt", "csv"])
@pytest.mark.parametrize(
    "content",
    [
        "1. elm\n2. oak\n3. red ash\n",
        "1) elm\n2) oak\n7) red ash",
        "(9) elm\n(10) oak\n(11) red ash",
        "1.elm\n2.oak\n3.red ash",
        "1. elm\n1. oak\n1. red ash",
        "1 elm\n2 oak\n3 red ash",
        "1 - elm\n2 - oak\n3 - red ash",
        "1.\telm\n2.\toak\n3.\tred ash",
        "1. elm\n  1.1 oak\n2. red ash",
        "1. elm\n  a) oak\n  b) red ash",
        "A. elm\nB. oak\nC. red ash",
        "i. elm\nii. oak\niii. red ash",
        "• elm\n•oak\n  ◦ red ash",
        "\uf0b7\telm\n\uf0b7\toak\no\tred ash",
        "- elm\n* oak\n– red ash",
        "-elm\n-oak\n-red ash",
        "- [ ] elm\n- [x] oak\n☐ red ash",
        "- **elm**\n- `oak`\n- red ash;",
        '"elm",\n"oak",\n"red ash"',
        "'elm',\n'oak',\n'red ash'",
        "Trees:\nelm\noak\nred ash",
        "# Trees\n\n## Tall\nelm\noak\n\n## Red\nred ash",
        "Trees\n=====\nelm\noak\n-----\nred ash",
        "Our trees\n- elm\n- oak\nOthers\n- red ash",
        "Trees\n\telm\n\toak\n\tred ash",
        "Here you are:\n```\nelm\noak\nred ash\n```",
        "Trees of the park\n\nelm\noak\nred ash",
        "List of trees\nname\nelm\noak\nred ash",
        "name\nelm\noak\nname\nred ash",
        "Spare Parts\nelm\noak\nred ash",
        "tree_name\nelm\noak\nred ash",
        "Hardwoods\nelm\noak\nred ash",
        "elm\n\noak\nred ash",
        "Category\nelm\noak\nred ash",
        "SPECIES\nelm\noak\nred ash",
        '["elm", "oak", "red ash"]',
        "| name |\n|---|\n| elm |\n| oak |\n| red ash |",
    ],
)
def test_markers_and_headings_are_no_part_of_a_name(entries, suffix, content):
    assert names(entries(f"x.{suffix}", content)) == NAMES


@pytest.mark.parametrize(
    "listed",
    [
        ["1. FC Köln", "1. FSV Mainz", "Hertha", "Werder"],
        ["1 inch pipe", "2 inch pipe", "3 inch pipe"],
        ["1.5 mm screw", "2.5 mm screw", "3 way valve"],
        ["A. baumannii", "B. cereus", "C. difficile"],
        ["C. Brown", "D. Smith", "J. Doe"],
        ["1,2-dichloroethane", "1,4-dioxane", "N,N-dimethylformamide"],
        ["2,4,6-trinitrotoluene", "benzene", "toluene"],
        ["1-butanol", "2-propanol", "3-hexanone"],
        ["-itis", "fever", "rash"],
        [".NET", "C#", "C++", "#1 fan"],
        ["Aspirin", "heparin", "warfarin"],
        ["Heart disease", "Asthma", "Gout"],
        ["Amazon Web Services", "Docker", "Git"],
        ["device", "screen", "cable", "software"],
        ["NULL", "None", "TP53"],
    ],
)
@pytest.mark.parametrize("suffix", ["txt", "csv"])
def test_names_that_only_look_like_markers_or_headings_stay(entries, suffix, listed):
    assert names(entries(f"x.{suffix}", "\n".join(listed))) == sorted(listed)


def test_a_first_line_in_doubt_gets_a_warning_either_way(entries, told):
    content = "Conifers\nPine\nFir\n"
    assert names(entries("x.csv", content)) == ["Fir", "Pine"]
    assert names(entries("conifer.txt", content)) == ["Fir", "Pine"]
    assert names(entries("x.txt", content)) == ["Conifers", "Fir", "Pine"]
    assert names(entries("x.csv", content, columns={"name": "1"})) == ["Conifers", "Fir", "Pine"]
    assert [warning.split("'Conifers' is read as a ")[1][:4] for warning in told.warnings] == [
        "head",
        "head",
        "name",
    ]


def test_names_on_one_line(entries):
    assert names(entries("x.txt", "elm, oak, and red ash")) == NAMES
    with pytest.raises(MentionaryError, match="Give each entry a row"):
        entries("x.csv", "elm,oak,red ash")


def test_a_header_protects_the_first_name(entries, told):
    assert names(entries("x.csv", "Name\nProducts\nsales\ntax\n")) == ["Products", "sales", "tax"]
    assert not told.warnings


@pytest.mark.parametrize(
    ("content", "doubt"),
    [
        ("elm - a tree\nrose - a shrub\n", "each line is read as one name"),
        ("elm, Tree\nrose, Shrub\n", "each line is read as one name"),
        ("TP53\n1-Mar\nBRCA1\n", "is a date"),
    ],
)
def test_lines_that_may_hold_more_than_a_name_are_kept_with_a_warning(
    entries, told, content, doubt
):
    assert names(entries("x.txt", content)) == sorted(content.splitlines())
    assert doubt in str(*told.warnings)


@pytest.mark.parametrize(
    ("listed", "plain"),
    [
        ("elm (Ulmus)", "elm"),
        ("<i>Ulmus</i>&nbsp;minor", "Ulmus minor"),
        ("\x1b[1melm\x1b[0m", "elm"),
    ],
)
def test_a_name_also_counts_without_its_markup_or_qualifier(entries, told, listed, plain):
    content = f"{listed}\noak\n"
    assert Entry(listed, "x", listed, (plain,)) in entries("x.txt", content)
    assert "a name also counts without its" in told.notes[0]
    assert Entry(listed, "x", listed) in entries("x.txt", content, columns={"name": "1"})


@pytest.mark.parametrize("content", ["lipoprotein (a)\nelm\noak\nyew\nbox\n", "Oak (red)\noak\n"])
def test_brackets_stay_where_they_are_rare_or_tell_two_entries_apart(entries, content):
    assert not any(entry.synonyms for entry in entries("x.txt", content))


def test_a_placeholder_is_no_name(entries, told):
    assert names(entries("x.txt", "elm\nN/A\n?\noak\n")) == ["elm", "oak"]
    assert "1 row with 'N/A' for a name" in told.notes[0]
    table = "id,name,synonyms\n1,N/A,elm|Ulmus\n2,-,\n"
    assert entries("x.csv", table) == [Entry("elm", "x", "1", ("Ulmus",))]


@pytest.mark.parametrize(
    "content",
    [
        "name, type\nelm, Tree\nrose, Shrub\n",
        "Plants\n\n| Name | Type |\n|:--|--:|\n| **elm** | Tree |\n| rose | Shrub |\n",
        "name\ttype\n1. elm\tTree\n2. rose\tShrub\n",
    ],
)
def test_a_typed_table(entries, content):
    assert [(e.name, e.type) for e in entries("x.txt", content)] == [
        ("elm", "Tree"),
        ("rose", "Shrub"),
    ]


def test_a_header_in_words_of_its_own_is_no_entry(entries):
    rows = "elm,Tree\noak,Tree\nbox,Shrub\nrose,Shrub\n"
    assert entries("x.csv", "Species,Group\n" + rows) == entries("x.csv", rows)
    assert len(entries("x.csv", "species,Tree\n" + rows)) == 5


def test_a_comma_that_may_cut_a_name_stops_a_table_without_a_header(entries):
    with pytest.raises(MentionaryError, match=r"line 1: a comma in '1,4-dioxane,Solvent'"):
        entries("x.csv", "1,4-dioxane,Solvent\n2,3-butanediol,Solvent\n3,4-xylenol,Solvent\n")
    assert names(entries("x.csv", "1,2-butanol\n2,ethanol\n3,water\n")) == [
        "2-butanol",
        "ethanol",
        "water",
    ]
