"""The rows of a list that is no file: a data frame, a dict of types and names, or strings."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from mentionary.errors import MentionaryError
from mentionary.formats.base.table import Row
from mentionary.formats.lexicon.cells import join_items
from mentionary.formats.lexicon.headers import header_roles
from mentionary.lexicon.values import as_text, as_texts, is_collection


class _Records(NamedTuple):
    """A header, which may be empty, and the values of each row under it."""

    header: list[Any]
    values: Iterable[Iterable[Any]]


def object_rows(source: Any) -> tuple[list[Row], bool]:
    """Make the rows that a file of the same list would have.

    Args:
        source: A frame, a dict of columns, records, tuples, a dict of types and names, or names.

    Returns:
        The rows that are not empty, numbered from 1, and whether the first is a header.

    Raises:
        MentionaryError: If `source` is none of these.
    """
    records = _records(source)
    rows = []
    for number, values in enumerate(records.values, 1):
        cells = [_cell(value) for value in values]
        if any(cells):
            rows.append(Row(number, cells))
    if all(isinstance(title, int) for title in records.header):  # pandas numbers untitled columns
        return rows, False
    header = Row(1, [_cell(title) for title in records.header])
    return [header, *rows], True


def _records(source: Any) -> _Records:
    if hasattr(source, "columns") or hasattr(source, "column_names"):
        return _from_frame(source)
    if isinstance(source, Mapping):
        return _from_mapping(source)
    if is_collection(source):
        return _from_items(list(source))
    raise MentionaryError(
        f"{source!r:.60} is no list. Give a file, a data frame, a dict of types and their "
        "names, or a list of names."
    )


def _from_items(items: list[Any]) -> _Records:
    """Read a list of dicts, of tuples, or of names."""
    if items and all(isinstance(item, Mapping) for item in items):
        keys: dict[Any, None] = {}
        for item in items:
            keys.update(dict.fromkeys(item))
        return _Records(list(keys), (map(item.get, keys) for item in items))
    if items and all(map(is_collection, items)):
        return _Records([], items)
    return _Records(["name"], ([_name(item)] for item in items))


def _from_frame(source: Any) -> _Records:
    import narwhals  # slow to import

    # An index with a name, as after pandas' set_index("id"), is a column too.
    index = getattr(source, "index", None)
    if any(getattr(index, "names", ())):
        source = source.reset_index(drop=source.index.name in source.columns)
    try:
        frame = narwhals.from_native(source, eager_only=True)
    except (TypeError, narwhals.exceptions.NarwhalsError) as error:
        raise MentionaryError(f"the frame cannot be read: {error}") from error
    if any(map(is_collection, frame.columns)):
        raise MentionaryError("the columns have several levels. Give each column one name.")
    return _Records(list(frame.columns), frame.iter_rows())


def _from_mapping(source: Mapping[Any, Any]) -> _Records:
    """Read a dict of columns, or of types and their names. Names may map to their synonyms."""
    for key, value in source.items():
        if not is_collection(value):
            raise MentionaryError(
                f"expected a list of names for the type {key!r:.60}, and not {value!r:.60}. "
                'Write it as in {"Drug": ["aspirin", "heparin"]}.'
            )
    if _holds_columns(source):
        return _Records(list(source), zip(*source.values(), strict=True))
    rows = []
    for entity_type, names in source.items():
        for name in names:
            synonyms = as_texts(names[name]) if isinstance(names, Mapping) else ()
            rows.append((_name(name), entity_type, synonyms))
    return _Records(["name", "type", "synonyms"], rows)


def _holds_columns(source: Mapping[Any, Any]) -> bool:
    """Whether a dict's lists have one length, and one is under a key such as "name"."""
    lengths = {len(values) for values in source.values()}
    lower_case_keys = [str(key) for key in source if str(key).islower()]  # "Term" may be a type
    return len(lengths) == 1 and "name" in header_roles(lower_case_keys)


def _name(item: object) -> str:
    if not isinstance(item, str) and (is_collection(item) or not as_text(item)):
        raise MentionaryError(f"{item!r:.60} is no name. Leave it out, or write it as a string.")
    return as_text(item)


def _cell(value: object) -> str:
    text = join_items(as_texts(value)) if is_collection(value) else as_text(value).strip()
    return text.encode(errors="replace").decode()  # half an emoji could not be saved
