"""GAP (Webster et al. 2018): snippets with one pronoun and two names."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from benchmarks.people_data.marks import mark, read_archive
from mentionary import Document
from mentionary.dialogue.people.tagger import Tag
from mentionary.training.dialogue.people.annotated import PRONOUN, Annotated


def read_gap(data: Path, split: str) -> Iterator[Annotated]:
    """A split of GAP. The two names have the chains "A" and "B", and the pronoun one or "C"."""
    [content] = read_archive(data / "coreference/gap.tar.xz", f"gap-{split}.tsv").values()
    for row in csv.DictReader(io.StringIO(content), delimiter="\t", quoting=csv.QUOTE_NONE):
        text = row["Text"]
        meant = next((name for name in "AB" if row[f"{name}-coref"] == "TRUE"), "C")
        columns = [("A", Tag.NAME, "A"), ("B", Tag.NAME, "B"), ("Pronoun", PRONOUN, meant)]
        marks = []
        for column, label, chain in columns:
            start = int(row[f"{column}-offset"])
            marks.append(mark(text, start, start + len(row[column]), label, chain))
        yield Annotated(Document(text, id=row["ID"], mentions=marks))
