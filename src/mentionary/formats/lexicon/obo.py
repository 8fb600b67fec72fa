"""OBO ontologies (1.0 to 1.4): each term is an entry, and its namespace is its type.

Only the few tags that a lexicon needs are parsed. A full parser refuses many published files for
faults in the others.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from mentionary.formats.base.lines import Block, Lines
from mentionary.formats.base.names import Scope
from mentionary.formats.lexicon.ids import KnownEntries
from mentionary.lexicon import Entry

_TAGS = ("id", "name", "namespace", "alt_id", "is_obsolete", "replaced_by", "is_a")
# The tags for a synonym, and the scope that each has unless the clause names one.
_SYNONYM_TAGS = {"synonym": Scope.RELATED} | {f"{scope}_synonym": scope for scope in Scope}
_QUOTED = r'"(?P<text>(?:\\.|[^"\\])*+)"'
_SCOPE = rf"(?P<scope>(?i:{'|'.join(Scope)}))"
_SYNONYM = re.compile(rf"{_QUOTED}\s*(?:{_SCOPE}(?![^\s\[{{!]))?\s*(?P<type>[^\s\[{{!]*)")
_SYNONYM_TYPE_DEFINITION = re.compile(rf"(?P<type>\S+)\s+{_QUOTED}\s*{_SCOPE}\b")
# A value ends at a comment or at modifiers, {source="..."}. Other braces are a chemical's own.
_VALUE = re.compile(r'(?:\\.|(?!\s!|\s\{\s*[\w:/.#-]{1,200}\s*=|\{[\w:]{1,200}=").)*+')
_ESCAPES = {"n": " ", "t": " ", "W": " "}


@dataclass
class _Term:
    """What the stanzas of one id say.

    Attributes:
        line: The line on which the last stanza starts.
        values: The values of each tag.
        synonyms: The text and the scope of each synonym.
    """

    line: int = 0
    values: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    synonyms: list[tuple[str, str]] = field(default_factory=list)

    def add(self, stanza: "_Term") -> None:
        self.line = stanza.line
        self.synonyms += stanza.synonyms
        for tag, values in stanza.values.items():
            self.values[tag] += values

    def is_obsolete(self) -> bool:
        return any(value.lower() == "true" for value in self.values["is_obsolete"])


def read_obo(
    lines: Lines, entity_type: str | None, scopes: Sequence[str], known: KnownEntries
) -> list[Entry]:
    """Read the terms of an ontology. An obsolete term's ids go to the term that replaces it.

    Args:
        lines: The file.
        entity_type: The type of every entry, in place of its namespace.
        scopes: The scopes of the synonyms to take beside the exact ones.
        known: The entries of earlier files, which a stanza with no name may add to.

    Raises:
        MentionaryError: If a term has no id, or a synonym's quote is left open.
    """
    lines.kind = "OBO"
    terms, default_namespace = _read_terms(lines)
    wanted_scopes = {Scope.EXACT, *scopes}
    entries = {}
    replaced_by = {}
    for term_id, term in terms.items():
        if term.is_obsolete():
            lines.found.skip("obsolete term")
            if len(set(term.values["replaced_by"])) == 1:
                replaced_by[term_id] = term.values["replaced_by"][0]
            continue

        names = list(dict.fromkeys(term.values["name"]))
        namespaces = term.values["namespace"]
        earlier = known.with_id(term_id)
        if earlier:
            names = names or [earlier[0].name]
            namespaces = namespaces or [earlier[0].type]
        if not names:
            lines.found.skip("nameless term")  # a stub for a term of another ontology
            continue

        namespace = namespaces[0] if namespaces else default_namespace
        entries[term_id] = Entry(
            names[0],
            entity_type or namespace,
            id=term_id,
            synonyms=(*names[1:], *_synonyms_in_scope(term, wanted_scopes, lines)),
            alt_ids=tuple(term.values["alt_id"]),
            parents=tuple(term.values["is_a"]),
        )
        known.remember_place(entries[term_id], lines, term.line)

    _pass_on_obsolete_ids(entries, terms, replaced_by)
    return list(entries.values())


def _synonyms_in_scope(term: _Term, scopes: Collection[str], lines: Lines) -> list[str]:
    synonyms = []
    for text, scope in term.synonyms:
        if scope in scopes:
            synonyms.append(text)
        else:
            lines.found.skip(f"{scope} synonym| (see --scope)")
    return synonyms


def _pass_on_obsolete_ids(
    entries: dict[str, Entry], terms: dict[str, _Term], replaced_by: dict[str, str]
) -> None:
    """Add each obsolete term's ids to the `alt_ids` of the entry that finally replaces it."""
    # A replacement may be named by one of its alternative ids.
    successors = {}
    for term_id, term in terms.items():
        for alt_id in term.values["alt_id"]:
            if alt_id not in entries:
                successors[alt_id] = term_id
    final_ids = _chain_ends(successors | replaced_by)

    inherited_ids: defaultdict[str, list[str]] = defaultdict(list)
    for obsolete_id in replaced_by:
        heir_id = final_ids[obsolete_id]
        inherited_ids[heir_id] += [obsolete_id, *terms[obsolete_id].values["alt_id"]]
    for heir_id, ids in inherited_ids.items():
        if heir_id in entries:
            heir = entries[heir_id]
            entries[heir_id] = replace(heir, alt_ids=tuple(dict.fromkeys([*heir.alt_ids, *ids])))


def _chain_ends(successors: dict[str, str]) -> dict[str, str]:
    """For each id, the last id that its chain of successors leads to. A cycle ends in itself."""
    ends: dict[str, str] = {}
    for start in successors:
        path = set()
        current = start
        while current in successors and current not in ends and current not in path:
            path.add(current)
            current = successors[current]
        end = ends.get(current, current)
        ends.update(dict.fromkeys(path, end))
    return ends


def _read_terms(lines: Lines) -> tuple[dict[str, _Term], str]:
    """The terms by id, and the namespace of terms that name none."""
    terms: defaultdict[str, _Term] = defaultdict(_Term)
    scope_by_synonym_type: dict[str, str] = {}
    default_namespace = lines.stem
    for block in lines.blocks(opens=lambda line: line.lstrip().startswith("[")):
        _, first_line = block[0]
        opening = first_line.strip().lower()
        if opening.startswith("[term]"):
            with lines.record():
                stanza = _read_stanza(block, scope_by_synonym_type, lines)
                terms[stanza.values["id"][0]].add(stanza)
            continue
        if opening.startswith("[instance]"):
            lines.found.skip("instance")

        # The header. In files that were joined end to end, one may follow a stanza.
        for _, tag, text in _clauses(block):
            if tag == "default-namespace":
                default_namespace = _value(text) or default_namespace
            elif tag == "synonymtypedef":
                definition = _SYNONYM_TYPE_DEFINITION.match(text)
                if definition:
                    scope_by_synonym_type[definition["type"]] = definition["scope"]
    return terms, default_namespace


def _read_stanza(block: Block, scope_by_synonym_type: dict[str, str], lines: Lines) -> _Term:
    first_line, _ = block[0]
    term = _Term(line=first_line)
    for number, tag, text in _clauses(block[1:]):
        if tag in _TAGS:
            value = _value(text)
            if value:
                term.values[tag].append(value)
            if tag == "id" and len(term.values["id"]) > 1:
                raise lines.error("not OBO (a second id). Put [Term] above it.", number)
        elif tag in _SYNONYM_TAGS:
            synonym = _SYNONYM.match(text)
            if not synonym:
                raise lines.error("not OBO (a synonym needs two quotes). Mend the term.", number)
            # By the specification, the scope of a synonym's type overrides its own.
            type_scope = scope_by_synonym_type.get(synonym["type"])
            scope = type_scope or synonym["scope"] or _SYNONYM_TAGS[tag]
            name = _unescaped(synonym["text"])
            if name:
                term.synonyms.append((name, scope.lower()))
    if not term.values["id"]:
        raise lines.error("not OBO (the term has no id). Mend the term.", first_line)
    return term


def _clauses(block: Block) -> Iterator[tuple[int, str, str]]:
    """The line, tag and text of each clause. A backslash at its end joins a line to the next."""
    pieces = []
    for position, (number, line) in enumerate(block, 1):
        final_backslashes = len(line) - len(line.rstrip("\\"))
        if final_backslashes % 2 == 1 and position < len(block):
            pieces.append(line[:-1])
            continue
        pieces.append(line)
        tag, _, text = "".join(pieces).partition(":")
        yield number, tag.strip(), text.strip()
        pieces = []


def _value(text: str) -> str:
    """A clause's text without its comment, its modifiers and its escapes."""
    if "!" in text or "{" in text:
        text = _VALUE.findall(f" {text}")[0]
    return " ".join(_unescaped(text).split())


def _unescaped(text: str) -> str:
    if "\\" in text:
        text = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text)
    return text.strip()
