"""The tables and the sample of `tag`."""

import csv
import json
from datetime import date

import openpyxl
import polars as pl
import pytest

import mentionary
from mentionary.review.checking import SentenceQueue
from mentionary.review.decisions import DecisionFile
from mentionary.review.queue import Review

TICKETS = """\
id,day,model,text
1,03/01/2025,=A,The valve and the pump leak.
2,25/01/2025,B,Fine.
3,03/03/2025,B,A valve.
"""


@pytest.fixture
def tag(invoke, write):
    write("tickets.csv", TICKETS)
    write("parts.csv", "name,type,parent\nvalve,Part,Engine\npump,Part,Engine\nseal,Part,\n")
    return lambda *words, **more: invoke("tag", "--lexicon", "parts.csv", *words, **more)


def read(text):
    return list(csv.DictReader(text.removeprefix("\ufeff").splitlines()))


def test_a_trend_is_the_same_in_a_file_on_the_terminal_and_in_python(tag, tmp_path):
    tag("tickets.csv", "--by", "day:month", "--out", "trend.csv")
    rows = read((tmp_path / "trend.csv").read_text())
    assert rows == read(tag("tickets.csv", "--by", "day:month").stdout)
    assert [(row["day"], row["total_share"]) for row in rows if row["name"] == "Engine"] == [
        ("2025-01", "0.5"),
        ("2025-02", ""),
        ("2025-03", "1.0"),
    ]
    pipeline = mentionary.lookup(tmp_path / "parts.csv")
    tagged = pipeline.pipe(mentionary.read_documents(tmp_path / "tickets.csv"))
    in_python = mentionary.count(tagged, by="day:month")
    assert rows == [{k: "" if v is None else str(v) for k, v in r.items()} for r in in_python]


@pytest.mark.parametrize("words", [[], ["--out", "o.jsonl"], ["--out", "o", "--shard-size", 1]])
def test_the_entries_that_were_never_found_are_named(tag, words):
    assert "1 of 3 entries was never found: 'seal'." in tag("tickets.csv", *words).stderr


def test_show_marks_what_is_negated_unless_assertions_are_off(tag):
    text = "There was no valve in the box."
    assert "[valve → Part, negated]" in tag("-", "--show", input=text).stdout
    assert "[valve → Part]" in tag("-", "--show", "--no-assertions", input=text).stdout


def test_discover_needs_a_list(invoke):
    assert "Give --lexicon, and no --model" in invoke("tag", "-", "--discover").stderr


def test_a_report_says_how_far_the_checked_sample_bears_it_out(tag, tmp_path):
    pipeline = mentionary.lookup(tmp_path / "parts.csv")
    documents = list(pipeline.pipe(mentionary.read_documents(tmp_path / "tickets.csv")))
    review = Review(pipeline, DecisionFile(tmp_path / "checked.json"))
    queue = SentenceQueue(documents, review.corrections())
    for _ in range(2):  # every second one is of the sample
        sentence = queue.next(review.corrections(), ())
        review.record([queue.passage(documents[sentence.number], sentence)])
    tag("tickets.csv", "--decisions", "checked.json", "--out", "report.html")
    assert "and there are 1 with" in (tmp_path / "report.html").read_text()


def test_pairs_by_a_column_whose_values_stay_text(tag):
    [row] = read(tag("tickets.csv", "--out-format", "pairs", "--by", "model").stdout)
    assert (row["model"], row["name"], row["other_name"]) == ("'=A", "valve", "pump")


def test_by_speaker_reads_a_transcript_as_one(tag, write):
    write("call.txt", "Ann: The valve leaks.\nBo: Which valve?\nAnn: The old valve.\n")
    rows = read(tag("call.txt", "--by", "speaker").stdout)
    assert [(row["speaker"], row["mentions"]) for row in rows[:2]] == [("Ann", "2"), ("Bo", "1")]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--by", "car"], "'car' to group by. The columns are: day, model."),
        (["--by", "day", "--out-format", "jsonl"], "--by groups counts or pairs"),
        (["--given-mentions"], "leave out --given-mentions"),
    ],
)
def test_errors_name_flags_and_columns(tag, words, message):
    result = tag("tickets.csv", *words)
    assert result.returncode != 0
    assert message in " ".join(result.stderr.split())


def test_an_ambiguous_date_loses_no_work(tag):
    words = ["-", "--by", "day:month", "--out", "trend.csv"]
    record = json.dumps({"text": "A valve.", "day": "03/04/2025"})
    assert "Give --date-order as dmy or mdy" in " ".join(tag(*words, input=record).stderr.split())
    assert "Resumed" in tag(*words, "--date-order", "dmy", input=record).stderr


def test_types_and_the_lexicon_reach_the_workbook_and_parquet(tag, tmp_path):
    row = {"id": 7, "text": "A valve.", "day": date(2025, 1, 2), "zip": "123"}
    pl.DataFrame([row]).write_parquet(tmp_path / "in.parquet")
    tag("in.parquet", "--out", "out.parquet")
    written = pl.read_parquet(tmp_path / "out.parquet").select("document", "day", "zip")
    assert written.rows() == [(7, date(2025, 1, 2), "123")]
    tag("in.parquet", "--out", "out.xlsx")
    not_found = openpyxl.load_workbook(tmp_path / "out.xlsx")["Not found"]
    assert [cells[0] for cells in not_found.values] == ["name", "pump", "seal"]


def test_a_sample_is_seeded_in_order_and_from_the_whole_input(tag):
    records = "".join(f'{{"text": "{number}"}}\n' for number in range(400))

    def sample(*words):
        lines = tag("-", "--sample", *words, input=records).stdout.splitlines()
        return [int(json.loads(line)["text"]) for line in lines]

    first = sample(100)
    assert first == sorted(set(first)) == sample(100) != sample(100, "--seed", 1)
    assert len(first) == 100
    assert 35 < sum(number < 200 for number in first) < 65
    assert sample(1000) == list(range(400))


def test_a_readers_error_names_a_flag_in_the_command_and_a_keyword_in_python(invoke, write):
    table = write("bodies.csv", "No,Body,Remark\n1,The valve leaks.,It is old.\n")
    write("list.csv", "name\nvalve\n")
    assert "--text-column" in invoke("tag", "bodies.csv", "--lexicon", "list.csv").stderr
    with pytest.raises(mentionary.MentionaryError, match="text_columns="):
        list(mentionary.read_documents(table))


@pytest.mark.parametrize("command", ["tag", "serve"])
def test_a_missing_device_is_refused_before_any_input_is_read(invoke, monkeypatch, command):
    monkeypatch.setattr("mentionary.utils.devices.CUDA_PROVIDER", "MissingExecutionProvider")
    result = invoke(command, "missing.txt", "--model", "people", "--device", "cuda")
    assert (result.returncode, "onnxruntime-gpu" in result.stderr) == (1, True)
