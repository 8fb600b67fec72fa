"""The names of the document formats, apart from their readers so that they import quickly."""

from enum import StrEnum


class Format(StrEnum):
    TEXT = "text"
    LINES = "lines"
    JSONL = "jsonl"
    PUBTATOR = "pubtator"
    CONLL = "conll"
    CONLL2012 = "conll2012"
    TRANSCRIPT = "transcript"
    SUBTITLES = "subtitles"
    JSON = "json"
