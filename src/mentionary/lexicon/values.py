"""Python's values as the text of a cell, so that a frame's row makes the same entry as a file's."""

from collections.abc import Iterable, Set

_MISSING = frozenset(["None", "nan", "NaN", "<NA>", "NaT"])  # as each library prints its own
_ANSWERS = dict.fromkeys(["yes", "y", "x", "true", "1", "1.0"], True)
_ANSWERS |= dict.fromkeys(["no", "n", "false", "0", "0.0"], False)


def as_text(value: object) -> str:
    """A `value` as text: "" where it is missing, and "7" for the 7.0 of a column with gaps."""
    text = str(value)
    if isinstance(value, str):
        return text
    return "" if text in _MISSING else text.removesuffix(".0")


def as_answer(text: str) -> bool | None:
    """True if a `text` says yes and False if no, as people and programs write them. Else None."""
    return _ANSWERS.get(text.lower())


def is_collection(value: object) -> bool:
    """Whether a `value` holds several, as a list or an array does and a string does not."""
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def as_texts(value: object) -> tuple[str, ...]:
    """The items of a collection, or the one `value` itself, as text and without missing ones."""
    items = value if isinstance(value, Iterable) and is_collection(value) else [value]
    texts = [text for text in map(as_text, items) if text]
    if isinstance(value, Set):  # whose order differs from run to run
        texts.sort()
    return tuple(texts)
