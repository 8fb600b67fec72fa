import csv
import json
import os
import resource
import signal
import subprocess
import sys
from functools import partial

import pytest

import mentionary
from mentionary import Document, Entity, Mention
from mentionary.cli.highlight import show_document
from mentionary.review.changes import Decision
from mentionary.review.decisions import DecisionFile

PARTS = ["id,name,type,synonyms", "1,gasket,Part,seal", "2,o-ring,Part,seal", "3,valve,Part,"]


@pytest.fixture
def parts(write):
    return write("parts.csv", "\n".join(PARTS))


def test_lookup_from_standard_input_prints_the_record_and_the_guess(invoke, parts):
    result = invoke("tag", "-", "--lexicon", parts, input="A valve.")
    mention = {
        "start": 2,
        "end": 7,
        "text": "valve",
        "type": "Part",
        "score": 1.0,
        "source": "lexicon",
    }
    entity = {"id": "3", "name": "valve", "score": 1.0, "match": "exact"}
    assert json.loads(result.stdout) == {
        "id": "standard input",
        "text": "A valve.",
        "mentions": [mention | {"entities": [entity], "assertion": "present"}],
    }
    assert "3 rows, read as id, name, type, synonyms" in result.stderr


def test_row_order_and_hash_seed_change_nothing(command, write, parts):
    shuffled = write("shuffled.csv", "\n".join([PARTS[0], *PARTS[:0:-1]]))
    outputs = {
        command(
            "tag", "-", "--lexicon", path, input="a seal", env=os.environ | {"PYTHONHASHSEED": seed}
        ).stdout
        for path, seed in ((parts, "1"), (shuffled, "2"))
    }
    assert [json.loads(output)["mentions"][0]["entities"][0]["id"] for output in outputs] == ["1"]


def test_bad_input_leaves_the_earlier_output_alone(invoke, write, parts, tmp_path):
    write("in.jsonl", '{"text": "valve"}\n' * 5000 + "oops\n")
    out = write("out.jsonl", "earlier")
    result = invoke("tag", "in.jsonl", "--lexicon", parts, "--out", out)
    assert (result.returncode, out.read_text()) == (1, "earlier")
    assert "in.jsonl, line 5001" in result.stderr
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["tag", "parts.csv"], "Give --model"),
        (["tag", "missing.txt", "--lexicon", "parts.csv"], "Cannot read missing.txt"),
        (["tag", "-", "--lexicon", "parts.csv", "--out", "parts.csv"], "in use as an input"),
        (["tag", "-", "--lexicon", "parts.csv", "--column", "name"], "--column takes two parts"),
    ],
)
def test_mistakes_end_in_a_message(invoke, parts, words, message):
    result = invoke(*words, input="")
    assert result.returncode == 1
    assert message in result.stderr


def test_a_closed_pipe_is_quiet(write, parts):
    text = write("a.txt", "valve\n" * 20_000)
    arguments = [
        sys.executable,
        "-m",
        "mentionary",
        "tag",
        text,
        "--lexicon",
        parts,
        "--format",
        "lines",
        "--no-assertions",
    ]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["text"] == "valve"
        process.stdout.close()
        said = process.stderr.read()
    assert process.returncode == 1  # as click ends on a broken pipe
    assert not any(word in said for word in (b"Error", b"Traceback", b"Exception"))


def test_shown_text_stays_text(invoke, parts):
    shown = invoke("tag", "-", "--lexicon", parts, "--show", input="[red]\x1b[2J valve").stdout
    assert shown == "[red]\ufffd[2J [valve → Part]\n"


def test_an_inferred_cast_can_be_edited_and_passed_back(invoke, examples, tmp_path):
    tag = ["tag", examples / "meeting.txt", "--model", "people"]
    before = json.loads(invoke(*tag, "--write-cast", "cast.tsv").stdout)
    cast = tmp_path / "cast.tsv"
    assert [line.split("\t")[1] for line in cast.read_text().splitlines()[1:]] == [
        "Ines K",
        "Ruth Adler",
        "Tomas",
    ]
    cast.write_text(cast.read_text().replace("Ines K\tInes K", "E17\tInes Kowal"))
    after = json.loads(invoke(*tag, "--lexicon", cast).stdout)
    assert [record["mentions"][0]["entities"][0]["id"] for record in (before, after)] == [
        "Ines K",
        "E17",
    ]


def test_a_table_goes_in_and_a_table_of_mentions_comes_out(invoke, write, tmp_path):
    write("list.csv", "German;English;French\nÖlpumpe;oil pump;pompe\n".encode("mac-roman"))
    write("in.csv", "No,Title,Body,Site\n7,Ölpumpe,La pompe.,Tarn\n8,too,many,cells,here\n")
    words = "tag in.csv --lexicon list.csv --type Part --encoding mac-roman --out out.csv"
    words += " --column name=English --column synonyms=German --column synonyms=French"
    words += " --text-column title --text-column body --id-column No --no-assertions"
    assert "in.csv, line 3: the row has more" in invoke(*words.split()).stderr
    result = invoke(*words.split(), "--skip-bad")
    assert result.returncode == 0
    assert "Skipping in.csv, line 3" in result.stderr
    assert "Skipped 1 malformed record." in result.stderr
    assert (tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()[2] == (
        '"7",12,17,"pompe","Part",1.0,"lexicon","oil pump","oil pump","","La pompe.","Tarn",'
        '1.0,"exact",""'
    )


def test_corrections_from_label_studio_are_evaluated(invoke, write, parts):
    tag = ["tag", "--lexicon", parts]
    [task] = json.loads(
        invoke(*tag, "-", "--out-format", "label-studio", input="valve seal").stdout
    )
    task["annotations"] = [{"result": task["predictions"][0]["result"][:1]}]
    write("export.json", json.dumps([task]))
    invoke(*tag, "export.json", "--out", "tagged.xml")
    report = json.loads(invoke("evaluate", "export.json", "tagged.xml", "--json").stdout)
    assert [report["finding"]["overall"][name] for name in ("precision", "recall")] == [50, 100]


def test_skipping_everything_is_an_error(invoke, parts):
    result = invoke("tag", "-", "--lexicon", parts, "--skip-bad", input='{"body": "a"}')
    assert (result.returncode, "Every record was skipped" in result.stderr) == (1, True)


def test_no_input_is_overwritten_under_another_name(invoke, command, write, parts, tmp_path):
    text = write("a.txt", "valve")
    write("a.ann", "")
    (tmp_path / "link.txt").symlink_to(text)
    with text.open() as file:
        results = [command("tag", "-", "--lexicon", parts, "--out", "a.txt", stdin=file)]
    for source, out in [("a.ann", "a.txt"), ("a.txt", "link.txt"), (".", "a.txt")]:
        results.append(invoke("tag", source, "--lexicon", parts, "--out", out))
    results.append(invoke("evaluate", parts, "a.txt", "--errors", "link.txt"))
    assert ["in use as an input" in result.stderr for result in results] == [True] * 5
    assert text.read_text() == "valve"


@pytest.mark.parametrize("format", ["jsonl", "parquet", "brat"])
def test_a_full_disk_leaves_nothing(invoke, write, parts, tmp_path, format):
    text = write("a.txt", "valve " * 2000)
    words = ["tag", text, "--lexicon", parts, "--out", "out", "--out-format", format]
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        result = invoke(*words, "--no-assertions")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert result.returncode == 1
    assert "out: File too large" in result.stderr
    assert sorted(tmp_path.iterdir()) == [text, parts]


def test_ctrl_c_leaves_nothing(parts, tmp_path):
    words = ["tag", "-", "--format", "lines", "--lexicon", parts, "--out", tmp_path / "out.xml"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    with subprocess.Popen(
        [sys.executable, "-m", "mentionary", *words], preexec_fn=listen, **pipes
    ) as process:
        process.stdin.write(b"a valve, and so on\n" * 10_000)  # returns once it is being read
        assert len(list(tmp_path.iterdir())) == 2
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    assert (process.returncode, list(tmp_path.iterdir())) == (130, [parts])


def test_people_and_things_are_tagged_in_one_pass(invoke, write, parts, tmp_path):
    call = write("call.txt", "Ines: I fixed the valve.\nTomas: Did you?\nInes: Yes.\n")
    tag = ["tag", call, "--lexicon", parts, "--people", "--out-format"]
    assert invoke(*tag, "resolved", "--write-cast", "cast.tsv").stdout.splitlines()[:2] == [
        "Ines: I [Ines] fixed the valve.",
        "Tomas: Did you [Ines]?",
    ]
    assert [e.name for e in mentionary.read_lexicon(tmp_path / "cast.tsv")] == ["Ines", "Tomas"]
    rows = csv.DictReader(invoke(*tag, "counts").stdout.lstrip("\ufeff").splitlines())
    assert [(row["name"], row["mentions"], row["reference"]) for row in rows] == [
        ("Ines", "2", "2"),
        ("valve", "1", "0"),
    ]


def test_a_link_is_shown_with_its_kind_of_match(capsys):
    def mention(start, text, match):
        entities = [Entity("1", "gout", match=match)] if match else []
        return Mention(start, start + len(text), text, "Ill", entities=entities)

    mentions = [mention(0, "gout", "exact"), mention(5, "bad gout", "broader")]
    mentions += [mention(14, "it", "reference"), mention(17, "flu", None)]
    show_document(Document("gout bad gout it flu", mentions=mentions))
    assert capsys.readouterr().out == (
        "[gout → Ill] [bad gout → Ill: gout (broader)] [it → Ill: gout (reference)] "
        "[flu → new Ill]\n"
    )


def test_evaluate_writes_the_errors_beside_its_scores(invoke, write, parts, tmp_path):
    write("gold.pubtator", "1|t|=pump seal\n1\t0\t5\t=pump\tPart\t9\n1\t6\t10\tseal\tPart\t2\n")
    invoke("tag", "gold.pubtator", "--lexicon", parts, "--out", "tagged.jsonl")
    evaluate = ["evaluate", "gold.pubtator", "tagged.jsonl", "--lexicon", parts, "--errors"]
    result = invoke(*evaluate, "errors.tsv")
    assert "2 errors, in errors.tsv: 1 wrong link, 1 missed." in result.stderr
    assert "with none (NIL)" in result.stdout
    with (tmp_path / "errors.tsv").open(encoding="utf-8-sig") as file:
        link, missed = csv.DictReader(file, delimiter="\t")
    assert (link["expected"], link["predicted"]) == ("o-ring (2)", "gasket (1)")
    assert (missed["mention"], missed["example"]) == ("'=pump", "[=pump] seal")
    assert "Use .csv" in invoke(*evaluate, "errors.ods").stderr


def test_stored_decisions_are_applied_unless_they_are_turned_off(invoke, parts, tmp_path):
    DecisionFile(tmp_path / "parts.decisions.json").save([Decision("new", "pump", "Part", ("9",))])
    tag = ["tag", "-", "--lexicon", parts, "--show"]
    by_default = invoke(*tag, input="a pump")
    assert by_default.stdout == "a [pump → Part]\n"
    assert "Applying the decisions in parts.decisions.json" in by_default.stderr
    assert invoke(*tag, "--no-decisions", input="a pump").stdout == "a pump\n"
    applied = invoke(*tag, "--decisions", "parts.decisions.json", input="a pump")
    assert applied.stdout == "a [pump → Part]\n"
