"""OBO ontologies: each term is an entry, and its namespace is its type."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mentionary.formats.base.lines import Block, Lines
from mentionary.formats.base.names import Scope
from mentionary.lexicon import Entry
from mentionary.utils.extras import require
from mentionary.utils.progress import counted

# fastobo is strict, and many ontologies are not, in tags that a lexicon has no use for.
_NEEDED = re.compile(r"(?:id|name|namespace|alt_id|is_obsolete|replaced_by):")
_SYNONYM = re.compile(
    r'(?:(exact|related|narrow|broad)_)?synonym:\s*("(?:\\.|[^"\\])*")?\s*(EXACT|NARROW|BROAD)?'
)


def read_obo(lines: Lines, kind: str | None, scopes: Sequence[str]) -> tuple[list[Entry], str]:
    """The entries, and what was left out. An obsolete term's ids go to the one that replaces it."""
    require("obo", "An OBO file")
    entries, namespace, wanted = [], lines.stem, {Scope.EXACT, *scopes}
    inherited: defaultdict[str, list[str]] = defaultdict(list)
    left_out: Counter[str] = Counter()
    for block in lines.blocks(lambda line: line.lstrip().startswith("[")):
        for _, line in block:
            if default := re.match(r"default-namespace:\s*(\S+)", line.strip()):
                namespace = default[1]
        if not block[0][1].strip().startswith("[Term]"):
            continue
        with lines.record():
            key, tags = _term(block, lines)
            alt_ids = [str(clause.alt_id) for clause in tags["alt_id"]]
            if any(clause.obsolete for clause in tags["is_obsolete"]):
                left_out["obsolete term"] += 1
                if len(tags["replaced_by"]) == 1:
                    inherited[str(tags["replaced_by"][0].term)] += [key, *alt_ids]
            elif not tags["name"]:
                left_out["nameless term"] += 1  # a stub for a term of another ontology
            else:
                own = [(c.synonym.desc.strip(), c.synonym.scope.lower()) for c in tags["synonym"]]
                left_out.update(f"{scope} synonym" for _, scope in own if scope not in wanted)
                synonyms = tuple(text for text, scope in own if text and scope in wanted)
                home = str(tags["namespace"][0].namespace) if tags["namespace"] else namespace
                name = " ".join(tags["name"][0].name.split())
                entries.append(Entry(name, kind or home, key, synonyms, tuple(alt_ids)))
    entries = [replace(e, alt_ids=(*e.alt_ids, *inherited.get(e.id, ()))) for e in entries]
    return entries, _note(entries, left_out)


def _term(block: Block, lines: Lines) -> tuple[str, defaultdict[str, list[Any]]]:
    """A stanza's id, and its clauses by tag."""
    import fastobo  # type: ignore[import-untyped]

    kept = [(block[0][0], "[Term]")]
    for number, line in ((number, line.strip()) for number, line in block[1:]):
        if synonym := _SYNONYM.match(line):  # version 1.2 may leave out the scope
            scope = synonym[3] or synonym[1] or Scope.RELATED
            kept.append((number, f"synonym: {synonym[2]} {scope.upper()} []"))
        elif _NEEDED.match(line):
            kept.insert(1 if line.startswith("id:") else len(kept), (number, line))
    try:
        [frame] = fastobo.loads("".join(f"{line}\n" for _, line in kept), threads=1)
    except SyntaxError as error:
        number = kept[min(error.lineno or 1, len(kept)) - 1][0]
        raise lines.error(f"not OBO ({error.msg}). Mend the term.", number) from error
    tags = defaultdict(list)
    for clause in frame:
        tags[clause.raw_tag()].append(clause)
    return str(frame.id), tags


def _note(entries: list[Entry], left_out: Counter[str]) -> str:
    note = f"{counted(len(entries), 'term')} of {', '.join(sorted({e.type for e in entries}))}"
    if left_out:
        note += f"; left out {', '.join(counted(n, what) for what, n in sorted(left_out.items()))}"
    return note + (" (see --scope)" if any("synonym" in what for what in left_out) else "")
