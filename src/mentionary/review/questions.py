"""What there is to decide about a corpus: new names, and the listed ones that the audit doubts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import regex

from mentionary.audit.report import short_names
from mentionary.audit.usage import Usage
from mentionary.audit.verdicts import Audit
from mentionary.document import Document, Mention
from mentionary.lexicon import Entry
from mentionary.lexicon.matching import Matcher
from mentionary.pipeline import Pipeline
from mentionary.review.suggestions import Suggestions, tagged
from mentionary.text.snippets import Snippet, snippet
from mentionary.utils.progress import Progress

_ENTRIES_OFFERED = 20


@dataclass(frozen=True, slots=True)
class Question:
    """A name to rule on. `entries` are those that it may mean, or if `is_listed`, that have it."""

    name: str
    type: str
    count: int
    example: Snippet
    why: str
    entries: list[Entry]
    is_listed: bool = False


def gather_questions(
    documents: Iterable[Document], pipeline: Pipeline, progress: Progress
) -> list[Question]:
    """One pass over a corpus. The names that it uses most come first."""
    matcher = Matcher(pipeline.lexicon)
    suggestions, usage = Suggestions(matcher), Usage(matcher)
    for document in tagged(documents, pipeline):
        suggestions.add(document)
        usage.add(document)
        progress.advance("Reading documents", usage.documents)
    found = [
        Question(s.name, s.type, s.count, s.example, s.verdict, [s.entry] if s.entry else [])
        for s in suggestions.ranked()
    ]
    by_name = {question.name: question for question in [*found, *_audited(Audit(usage))]}
    return sorted(by_name.values(), key=lambda question: -question.count)


def _audited(audit: Audit) -> Iterator[Question]:
    for name, uses in audit.usage.names.items():
        if reason := audit.reasons.get(name):
            example, why = _example(name, [uses.example]), f"distrusted: {reason}"
            yield Question(name, uses.entries[0].type, uses.count, example, why, uses.entries, True)
    for short in short_names(audit):
        example, first = _example(short.text, audit.usage.opening), short.entries[0]
        why, offered = f"perhaps short for {first.name}", short.entries[:_ENTRIES_OFFERED]
        yield Question(short.text, first.type, short.count, example, why, offered)


def _example(name: str, texts: list[str]) -> Snippet:
    """The name where it first stands as whole words, or else the start of the first text."""
    pattern = regex.compile(rf"(?<!\w){regex.escape(name)}(?!\w)", regex.IGNORECASE)
    for text in texts:
        if found := pattern.search(text):
            return snippet(text, Mention(*found.span(), found[0], ""))
    return snippet(texts[0], Mention(0, 0, "", ""))
