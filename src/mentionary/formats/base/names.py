"""The values of `--format` and `--scope`, apart from the readers so that they import quickly."""

from enum import StrEnum


class Format(StrEnum):
    """The formats of documents."""

    TEXT = "text"
    LINES = "lines"
    JSONL = "jsonl"
    JSON = "json"
    CSV = "csv"
    XLSX = "xlsx"
    DOCX = "docx"
    PARQUET = "parquet"
    XML = "xml"
    PUBTATOR = "pubtator"
    BRAT = "brat"
    CONLL = "conll"
    CONLL2012 = "conll2012"
    TRANSCRIPT = "transcript"
    SUBTITLES = "subtitles"


class Scope(StrEnum):
    """How close an OBO synonym is to its term."""

    EXACT = "exact"
    RELATED = "related"
    NARROW = "narrow"
    BROAD = "broad"
