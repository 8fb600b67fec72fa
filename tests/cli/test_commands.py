import json
import os
import resource
import signal
import subprocess
import sys
from functools import partial

import pytest

PARTS = ["id,name,type,synonyms", "1,gasket,Part,seal", "2,o-ring,Part,seal", "3,valve,Part,"]


@pytest.fixture
def parts(write):
    return write("parts.csv", "\n".join(PARTS))


def test_lookup_from_standard_input_prints_the_record_and_the_guess(command, parts):
    result = command("tag", "-", "--lexicon", parts, input="A valve.")
    mention = {
        "start": 2,
        "end": 7,
        "text": "valve",
        "type": "Part",
        "score": 1.0,
        "source": "lexicon",
    }
    assert json.loads(result.stdout) == {
        "id": "standard input",
        "text": "A valve.",
        "mentions": [mention | {"entities": [{"id": "3", "name": "valve", "score": 1.0}]}],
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


def test_bad_input_leaves_the_earlier_output_alone(command, write, parts, tmp_path):
    write("in.jsonl", '{"text": "valve"}\n' * 5000 + "oops\n")
    out = write("out.jsonl", "earlier")
    result = command("tag", "in.jsonl", "--lexicon", parts, "--out", out)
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
def test_mistakes_end_in_a_message(command, parts, words, message):
    result = command(*words, input="")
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
    ]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert b"Error" not in process.stderr.read()


def test_shown_text_stays_text(command, parts):
    shown = command("tag", "-", "--lexicon", parts, "--show", input="[red]\x1b[2J valve").stdout
    assert shown == "[red]\ufffd[2J [valve → Part]\n"


def test_an_inferred_cast_can_be_edited_and_passed_back(command, examples, tmp_path):
    tag = ["tag", examples / "meeting.txt", "--model", "people"]
    before = json.loads(command(*tag, "--write-cast", "cast.tsv").stdout)
    cast = tmp_path / "cast.tsv"
    assert [line.split("\t")[1] for line in cast.read_text().splitlines()[1:]] == [
        "Ines K",
        "Ruth Adler",
        "Tomas",
    ]
    cast.write_text(cast.read_text().replace("Ines K\tInes K", "E17\tInes Kowal"))
    after = json.loads(command(*tag, "--lexicon", cast).stdout)
    assert [record["mentions"][0]["entities"][0]["id"] for record in (before, after)] == [
        "Ines K",
        "E17",
    ]


def test_a_table_goes_in_and_a_table_of_mentions_comes_out(command, write, tmp_path):
    write("list.csv", "German;English;French\nÖlpumpe;oil pump;pompe\n".encode("mac-roman"))
    write("in.csv", "No,Title,Body,Site\n7,Ölpumpe,La pompe.,Tarn\n8,too,many,cells,here\n")
    words = "tag in.csv --lexicon list.csv --type Part --encoding mac-roman --out out.csv"
    words += " --column name=English --column synonyms=German --column synonyms=French"
    words += " --text-column title --text-column body --id-column No"
    assert "in.csv, line 3: the row has more" in command(*words.split()).stderr
    result = command(*words.split(), "--skip-bad")
    assert result.returncode == 0
    assert "Skipping in.csv, line 3" in result.stderr
    assert "Skipped 1 malformed record." in result.stderr
    assert (tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()[2] == (
        '"7",12,17,"pompe","Part",1.0,"lexicon","oil pump","oil pump","","La pompe.","Tarn"'
    )


def test_corrections_from_label_studio_are_evaluated(command, write, parts):
    tag = ["tag", "--lexicon", parts]
    [task] = json.loads(
        command(*tag, "-", "--out-format", "label-studio", input="valve seal").stdout
    )
    task["annotations"] = [{"result": task["predictions"][0]["result"][:1]}]
    write("export.json", json.dumps([task]))
    command(*tag, "export.json", "--out", "tagged.xml")
    report = json.loads(command("evaluate", "export.json", "tagged.xml", "--json").stdout)
    assert [report["finding"]["overall"][name] for name in ("precision", "recall")] == [50, 100]


def test_skipping_everything_is_an_error(command, parts):
    result = command("tag", "-", "--lexicon", parts, "--skip-bad", input='{"body": "a"}')
    assert (result.returncode, "Every record was skipped" in result.stderr) == (1, True)


def test_no_input_is_overwritten_under_another_name(command, write, parts, tmp_path):
    text = write("a.txt", "valve")
    write("a.ann", "")
    (tmp_path / "link.txt").symlink_to(text)
    for source, out in [("a.ann", "a.txt"), ("a.txt", "link.txt"), (".", "a.txt"), ("-", "a.txt")]:
        with text.open() as file:
            result = command("tag", source, "--lexicon", parts, "--out", out, stdin=file)
        assert ("in use as an input" in result.stderr, text.read_text()) == (True, "valve")


@pytest.mark.parametrize("format", ["jsonl", "parquet", "brat"])
def test_a_full_disk_leaves_nothing(command, write, parts, tmp_path, format):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    text = write("a.txt", "valve " * 2000)
    words = ["tag", text, "--lexicon", parts, "--out", "out", "--out-format", format]
    result = command(*words, preexec_fn=fill_disk)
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
