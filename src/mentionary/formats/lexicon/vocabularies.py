"""What the tables of particular vocabularies need: CTD's, MedCAT's, and taxonomies in SKOS."""

import re
from dataclasses import replace

from mentionary.formats.base.lines import Lines
from mentionary.formats.base.table import Row, squeeze
from mentionary.formats.lexicon.cells import split_items
from mentionary.formats.lexicon.columns import Layout
from mentionary.lexicon import Entry

_QUALIFIED_NAME = re.compile(r"(?P<bare>.*\S) (?:\([^()]+\)|\[[^\[\]]+\])")
_CTD_COMMENT = re.compile(rb"(?m)^\W{0,4}# .{0,9}Comparative Toxicogenomics Database")
_TAGGED_LABEL = re.compile(r'"?(?P<label>.+?)"?@[a-z]{2}(?:-[A-Za-z]{2,4})?')


def is_ctd(lines: Lines) -> bool:
    """Whether the file `lines` is a vocabulary of the Comparative Toxicogenomics Database."""
    return bool(_CTD_COMMENT.search(lines.head))


def drop_mesh_prefixes(rows: list[Row], layout: Layout) -> None:
    """Remove `MESH:` from CTD's ids, so that they agree with those of PubTator and BioC.

    Args:
        rows: The rows below the header. They are changed in place.
        layout: The table's layout.
    """
    id_columns = []
    for role in ("id", "alt_ids", "parent"):
        id_columns += layout.columns.get(role, [])
    for row in rows:
        for column in id_columns:
            if row.cell(column):
                row.cells[column] = row.cells[column].replace("MESH:", "")


def split_name_cells(entries: list[Entry], rows: list[Row], layout: Layout) -> list[Entry]:
    """Split name cells at bars, as MedCAT writes them. The first name leads.

    Args:
        entries: The entry of each row.
        rows: The rows. A name that MedCAT's `name_status` marks as primary leads all of its id.
        layout: The table's layout.
    """
    primary_names = _primary_names(rows, layout)
    split_entries = []
    for entry in entries:
        if "|" in entry.name or entry.id in primary_names:
            primary = primary_names.get(entry.id, "")
            names = split_items(f"{primary}|{entry.name}") or [entry.name]
            name, *others = dict.fromkeys(names)
            entry = replace(entry, name=name, synonyms=(*others, *entry.synonyms))
        split_entries.append(entry)
    return split_entries


def with_plain_labels(entries: list[Entry], lines: Lines) -> list[Entry]:
    """Make SKOS labels match text, which has "Python" for "Python (programming)" or "Python"@en.

    Args:
        entries: The entries of a taxonomy.
        lines: The file, for the note.

    Returns:
        The entries without language tags. A label with a qualifier is also a synonym without it.
    """
    plain_entries = []
    for entry in entries:
        labels = [_without_language_tag(label) for label in entry.names]
        bare_labels = [without_qualifier(label) for label in labels]
        if bare_labels != labels:
            lines.found.remark("a label also counts without its qualifier in brackets")
        name, *synonyms = dict.fromkeys(labels + bare_labels)
        plain_entries.append(replace(entry, name=name, synonyms=tuple(synonyms)))
    return plain_entries


def without_qualifier(name: str) -> str:
    """A `name` without the words in brackets at its end: "Go" for "Go (game)"."""
    qualified = _QUALIFIED_NAME.fullmatch(name)
    return qualified["bare"] if qualified else name


def _primary_names(rows: list[Row], layout: Layout) -> dict[str, str]:
    """For each id, the name cell of the first row whose `name_status` is P."""
    titles = [squeeze(title) for title in layout.header or []]
    if "namestatus" not in titles or "id" not in layout.columns:
        return {}
    status_column = titles.index("namestatus")
    id_column = layout.columns["id"][0]
    names: dict[str, str] = {}
    for row in rows:
        if row.cell(status_column) == "P":
            names.setdefault(row.cell(id_column), row.cell(layout.name_column))
    return names


def _without_language_tag(label: str) -> str:
    tagged = _TAGGED_LABEL.fullmatch(label)
    return tagged["label"] if tagged else label
