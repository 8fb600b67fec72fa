"""What there is to decide about a corpus: new names, guessed links and distrusted names."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import regex

from mentionary.audit.report import short_names
from mentionary.audit.usage import Usage
from mentionary.audit.verdicts import Audit
from mentionary.document import PERSON, Document, Mention
from mentionary.lexicon import Entry
from mentionary.pipeline import Pipeline
from mentionary.review.guesses import Guess, Guesses
from mentionary.review.suggestions import Suggestion, Suggestions
from mentionary.review.tagging import ensure_tagged
from mentionary.text.normalisation import name_key
from mentionary.text.snippets import Snippet, snippet
from mentionary.utils.progress import Progress

_ENTRIES_OFFERED = 20


@dataclass(frozen=True, slots=True)
class Question:
    """A spelling that the user may decide on.

    Attributes:
        name: The spelling.
        type: The type that it was found or listed under.
        count: How many mentions the answer affects.
        example: One of these mentions, in context.
        why: What is proposed or doubted, in words.
        entries: The entries that it may mean, the likeliest first, or the entries that list it.
        is_listed: Whether the lexicon has the name.
    """

    name: str
    type: str
    count: int
    example: Snippet
    why: str
    entries: list[Entry]
    is_listed: bool = False


def gather_questions(
    documents: Iterable[Document], pipeline: Pipeline, progress: Progress, *, audit: bool = True
) -> list[Question]:
    """Make one question for each spelling in one pass over a corpus, the most mentions first.

    Args:
        documents: The corpus. Documents that are not tagged yet get tagged.
        pipeline: The model and the lexicon.
        progress: Is told how many documents are read.
        audit: Whether to ask about listed names too, which takes a corpus and not a few lines.
    """
    matcher = pipeline.model.matcher
    suggestions = Suggestions(matcher)
    guesses = Guesses(matcher)
    usage = Usage(matcher) if audit else None
    for count, document in enumerate(ensure_tagged(documents, pipeline), 1):
        suggestions.add(document)
        guesses.add(document)
        if usage:
            usage.add(document)
        progress.advance("Reading documents", count)

    questions = [_about_suggestion(suggestion) for suggestion in suggestions.ranked()]
    if usage:
        verdicts = Audit(usage)
        questions += _about_distrusted_names(verdicts)
        questions += _about_short_names(verdicts)
    questions += [_about_guess(guess) for guess in guesses.ranked()]

    # Of several questions about one spelling, the last stays.
    by_key = {name_key(question.name): question for question in questions}
    questions = list(by_key.values())
    if pipeline.is_dialogue:
        # To list one person would close the cast, and hide all the others.
        questions = [question for question in questions if question.type != PERSON]
    return sorted(questions, key=lambda question: -question.count)


def _about_suggestion(new: Suggestion) -> Question:
    entries = [new.entry] if new.entry else []
    return Question(new.name, new.type, new.count, new.example, new.verdict, entries)


def _about_guess(guess: Guess) -> Question:
    entry = guess.entry
    return Question(guess.name, entry.type, guess.count, guess.example, guess.verdict, [entry])


def _about_distrusted_names(audit: Audit) -> Iterator[Question]:
    for name, uses in audit.usage.names.items():
        reason = audit.reasons.get(name)
        if reason:
            yield Question(
                name=name,
                type=uses.entries[0].type,
                count=uses.count,
                example=_example(name, [uses.example]),
                why=f"distrusted: {reason}",
                entries=uses.entries,
                is_listed=True,
            )


def _about_short_names(audit: Audit) -> Iterator[Question]:
    for short in short_names(audit):
        likeliest = short.entries[0]
        yield Question(
            name=short.text,
            type=likeliest.type,
            count=short.count,
            example=_example(short.text, audit.usage.opening),
            why=f"perhaps short for {likeliest.name}",
            entries=short.entries[:_ENTRIES_OFFERED],
        )


def _example(name: str, texts: list[str]) -> Snippet:
    """The name where it first stands as whole words, or else the start of the first text."""
    pattern = regex.compile(rf"(?<!\w){regex.escape(name)}(?!\w)", regex.IGNORECASE)
    for text in texts:
        found = pattern.search(text)
        if found:
            return snippet(text, Mention(found.start(), found.end(), found[0], type=""))
    return snippet(texts[0], Mention(0, 0, "", type=""))
