"""Linking prose also where no name fits exactly: retrieve similar names, then verify them."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
from safetensors import numpy as safetensors

from mentionary.component import Linker, LinkOptions
from mentionary.document import Document, Entity, MatchKind, Mention
from mentionary.lexicon import Entry, Lexicon
from mentionary.lexicon.coordination import splits
from mentionary.lexicon.matching import Matcher
from mentionary.lexicon.versions import base_names
from mentionary.link.exact import Links, Listed, Ranking, listed_entries
from mentionary.link.expansion import LongForms
from mentionary.link.frequencies import Language
from mentionary.link.labelled import LabelledLink, LabelledLinks
from mentionary.link.name_encoder import NameEncoder
from mentionary.link.name_library import Candidate, Learned, NameLibrary
from mentionary.link.ranking import SUREST_GUESS, rank_candidates
from mentionary.link.settings import Features, Rules, SharedName
from mentionary.link.shared_names import SharedNameRanker, have_different_names
from mentionary.link.synonyms import Attested
from mentionary.text.abbreviations import is_acronym
from mentionary.text.normalisation import respellings

_ARRAYS_FILE = "names.safetensors"
_WORDS_FILE = "names.json"


@dataclass(frozen=True)
class SimilarityLinker(Linker):
    """Links a listed name directly, and any other only if every difference is explained.

    Attributes:
        library: Retrieves and verifies the names of the lexicon.
        weights: Of the logistic model that gives a link its score.
        shared_name: The weights that choose among entries with one name.
    """

    kind = "likeness"

    library: NameLibrary
    weights: Features
    shared_name: SharedName = field(default_factory=SharedName)

    @property
    def languages(self) -> tuple[str, ...]:
        """The codes of the training text's languages, the commonest first."""
        return self.library.learned.language.codes

    def for_lexicon(self, matcher: Matcher) -> Self:
        return replace(self, library=NameLibrary(self.library.learned, self.library.rules, matcher))

    def link(self, document: Document, matcher: Matcher, options: LinkOptions) -> list[Mention]:
        if not document.mentions:
            return []
        linker = DocumentLinker(self, document, matcher, options)
        return [linker.link(mention) for mention in document.mentions]

    def settings(self) -> dict[str, Any]:
        return {
            "rules": self.library.rules._asdict(),
            "weights": self.weights._asdict(),
            "shared_name": self.shared_name._asdict(),
            "languages": list(self.languages),
        }

    def files(self) -> dict[str, bytes]:
        learned = self.library.learned
        arrays = {"grams": learned.encoder.table, **learned.language.arrays()}
        words = {**learned.attested._asdict(), "labelled": learned.labelled.links}
        return {_ARRAYS_FILE: safetensors.save(arrays), _WORDS_FILE: json.dumps(words).encode()}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        arrays = safetensors.load(files[_ARRAYS_FILE])
        words = json.loads(files[_WORDS_FILE])
        learned = Learned(
            NameEncoder(arrays["grams"]),
            Attested(words["swaps"], words["endings"]),
            Language.from_arrays(settings["languages"], arrays),
            LabelledLinks(LabelledLink(*link) for link in words["labelled"]),
        )
        no_names = Matcher(Lexicon([]))  # `for_lexicon` brings them
        library = NameLibrary(learned, Rules(**settings["rules"]), no_names)
        return cls(library, Features(**settings["weights"]), SharedName(**settings["shared_name"]))


class _Decision(NamedTuple):
    """What becomes of a mention.

    Attributes:
        links: Its links, or None to leave the mention as it is.
        type: The type of its entries, if the mention should take that.
    """

    links: Links | None
    type: str | None = None


class DocumentLinker:
    """Links the mentions of one document, each in the light of the others.

    Args:
        linker: The trained linker.
        document: The text and its mentions.
        matcher: The lexicon.
        options: The caller's threshold and number of runners-up.

    Attributes:
        listed: By the text and type of each mention, what the lexicon itself says about it.
    """

    def __init__(
        self, linker: SimilarityLinker, document: Document, matcher: Matcher, options: LinkOptions
    ) -> None:
        self._weights = linker.weights
        self._library = linker.library
        self._document = document
        self._matcher = matcher
        self._options = options
        self._spellings = LongForms(document)
        self._decisions: dict[tuple[str, str, str], _Decision] = {}

        names = {(mention.text, mention.type) for mention in document.mentions}
        self.listed = {(text, type): self._look_up(text, type) for text, type in names}
        self._mentioned_ids = set()  # of the entries that the document has by a name of their own
        for listed in self.listed.values():
            for entries in listed.parts:
                if len(entries) == 1:
                    self._mentioned_ids.add(entries[0].id)
        self._shared_names = SharedNameRanker(
            linker.shared_name, self._library.learned.encoder, document.text, self._mentioned_ids
        )

    def link(self, mention: Mention) -> Mention:
        """A `mention` of the document, with its links. Those of a name are worked out once."""
        name = mention.text, mention.type, mention.source
        decision = self._decisions.get(name)
        if decision is None:
            listed = self.listed[mention.text, mention.type]
            decision = self._decide(mention, listed)
            depends_on_context = any(map(have_different_names, listed.parts))
            if not depends_on_context:
                self._decisions[name] = decision
        if decision.links is None:
            return mention
        return decision.links.on(mention, decision.type)

    def candidates(self, text: str, type: str, *, may_retype: bool = False) -> list[Candidate]:
        """The entries that a mention may mean, each by one or more names.

        Args:
            text: The mention, or one of the names that it joins.
            type: Its type.
            may_retype: Also give entries of other types, of whose names it is a misspelling.
        """
        spellings = self._spellings(text)
        takes_any_type = type not in self._matcher.lexicon.types
        found = []
        for spelling in spellings + respellings(text):
            for candidate in self._library.candidates(spelling):
                has_the_type = takes_any_type or candidate.entry.type == type
                if has_the_type or (may_retype and candidate.is_misspelling):
                    found.append(candidate)

        # The list has the short form, and the document's long form only has to bear that out.
        for entry in self._matcher.of_type(self._matcher.entries_named(text), type):
            for candidate in self._library.compared_with(spellings[0], entry):
                found.append(candidate._replace(is_explained=not candidate.features.unpaired))

        # An entry that has an explained name is judged by those names alone.
        found = [self._in_this_document(candidate) for candidate in found]
        explained_ids = {candidate.entry.id for candidate in found if candidate.is_explained}
        return [
            candidate
            for candidate in found
            if candidate.is_explained or candidate.entry.id not in explained_ids
        ]

    def _look_up(self, text: str, type: str) -> Listed:
        """A short form means what the document defines, unless it is all that its entry has."""
        spellings = self._spellings(text)
        if text not in spellings:
            entries = self._matcher.entries_named(text)
            if all(map(_has_only_acronyms, entries)):
                spellings = [*spellings, text]
        return listed_entries(text, spellings, type, self._matcher, self._document)

    def _decide(self, mention: Mention, listed: Listed) -> _Decision:
        """Link by the labels, or else by a listed name, or else by a guess."""
        if not listed.parts and self._matcher.blocks(mention):
            return _Decision(links=None)
        rankings = self._by_labels(mention, listed)
        if rankings is None:
            if not listed.parts:
                return self._decide_unlisted(mention)
            if listed.is_ambiguous_short_form:
                return _Decision(listed.candidates_only(), listed.type)
            rankings = [self._rank_listed(part, listed.match, mention) for part in listed.parts]

        links = Links.choose(rankings, self._options.threshold or 0, self._options.candidates)
        if self._options.candidates:
            links = self._with_runners_up(links, mention, self._options.candidates)
        return _Decision(links, listed.type)

    def _decide_unlisted(self, mention: Mention) -> _Decision:
        base = self._base_product(mention.text, mention.type)
        if base:
            return _Decision(Links([Entity(base.id, base.name, SUREST_GUESS, "broader")], []))

        # Only word frequencies tell a typo from a real word. A linker with no language has none.
        is_models_guess = mention.source != "given" and not self._matcher.entries_named(
            mention.text
        )
        may_retype = is_models_guess and bool(self._library.learned.language.codes)
        links = self._guess(mention.text, mention.type, may_retype=may_retype)
        entry = self._matcher.lexicon.get(links.entities[0].id) if links.entities else None
        return _Decision(links, entry.type if entry else None)

    def _by_labels(self, mention: Mention, listed: Listed) -> list[Ranking] | None:
        """None where the labels do not know the spelling, or the lexicon agrees or overrules."""
        labelled, matcher = self._library.learned.labelled, self._matcher
        if not labelled.links:
            return None
        spellings = self._spellings(mention.text)
        link = labelled.find(spellings, mention.type, matcher)
        if link is None or matcher.entries_forcing(mention.text):
            return None
        entries = list(filter(None, map(matcher.lexicon.get, link.ids)))
        if matcher.allowed(entries, mention.text, *spellings) != entries:
            return None
        if entries and listed.parts == [[entry] for entry in entries]:
            return None

        # The labels do not say what kind of match it is. The lexicon may, or else a candidate.
        match_kinds: dict[str, MatchKind] = {}
        for part in listed.parts:
            for entry in part:
                match_kinds[entry.id] = listed.match
        for candidate in self.candidates(mention.text, mention.type):
            match_kinds.setdefault(candidate.entry.id, candidate.match)
        rankings = []
        for entry in entries:
            match = match_kinds.get(entry.id, "variant")
            rankings.append([Entity(entry.id, entry.name, link.score, match)])
        return rankings

    def _rank_listed(self, entries: list[Entry], match: MatchKind, mention: Mention) -> Ranking:
        if len(entries) == 1:
            return [Entity(entries[0].id, entries[0].name, match=match)]
        spelled_out = self._spellings(mention.text)[0]
        return self._shared_names.rank(entries, match, mention, spelled_out)

    def _with_runners_up(self, links: Links, mention: Mention, count: int) -> Links:
        known_ids = {entity.id for entity in links.entities + links.candidates}
        ranking = self._rank(mention.text, mention.type)
        others = [entity for entity in ranking if entity.id not in known_ids]
        room = max(count - len(links.candidates), 0)
        return Links(links.entities, links.candidates + others[:room])

    def _base_product(self, text: str, type: str) -> Entry | None:
        """The entry that a mention is a version of, as "Zephyr 11 Pro" is of "Zephyr 11"."""
        matcher = self._matcher
        for name in base_names(text):
            entries = matcher.of_type(matcher.entries_named(name), type)
            if len(entries) == 1 and not matcher.refusing(text):
                return entries[0]
        return None

    def _guess(self, text: str, type: str, *, may_retype: bool) -> Links:
        """Link a mention by the reading whose weakest part is the strongest."""
        options, rules = self._options, self._library.rules
        threshold = rules.threshold if options.threshold is None else options.threshold
        if self._refusing_ids(text):
            threshold = np.inf
        shows_only_explained = not options.candidates and threshold > round(rules.unexplained, 4)
        if shows_only_explained and not self._may_be_explained(text):
            return Links([], [])
        rankings = max(self._readings(text, type, may_retype), key=_weakest_score)
        return Links.choose(rankings, threshold, options.candidates or 0)

    def _may_be_explained(self, text: str) -> bool:
        """False where it is plain, without any scores, that none of `_readings` is explained."""
        names = [text]
        for coordinated in self._coordinations(text):
            names += coordinated
        for name in names:
            if self._matcher.entries_named(name):
                return True
            if any(map(self._library.may_link, self._spellings(name) + respellings(name))):
                return True
        return False

    def _readings(self, text: str, type: str, may_retype: bool) -> Iterator[list[Ranking]]:
        """The mention as one name, and as each coordination of names of distinct entries."""
        yield [self._rank(text, type, may_retype)]
        for names in self._coordinations(text):
            rankings = [self._rank(name, type) for name in names]
            best_ids = {ranking[0].id for ranking in rankings if ranking}
            if len(best_ids) == len(names):
                yield rankings

    def _coordinations(self, text: str) -> Iterator[list[str]]:
        for spelling in self._spellings(text):
            yield from splits(spelling)

    def _rank(self, text: str, type: str, may_retype: bool = False) -> Ranking:
        refusing_ids = self._refusing_ids(text)
        candidates = self.candidates(text, type, may_retype=may_retype)
        allowed = [candidate for candidate in candidates if candidate.entry.id not in refusing_ids]
        return rank_candidates(allowed, self._weights, self._library.rules)

    def _refusing_ids(self, text: str) -> set[str]:
        """The entries that say `never` to a mention, or to what it stands for."""
        return self._matcher.refusing(text, *self._spellings(text))

    def _in_this_document(self, candidate: Candidate) -> Candidate:
        """Where a document has "Mira Osei", "Osei" is short for it."""
        if candidate.entry.id not in self._mentioned_ids:
            return candidate
        return candidate._replace(
            features=candidate.features._replace(mentioned=1),
            is_explained=candidate.is_explained or candidate.is_shortened,
        )


def _has_only_acronyms(entry: Entry) -> bool:
    return all(map(is_acronym, entry.names))


def _weakest_score(rankings: list[Ranking]) -> float:
    return min(ranking[0].score if ranking else 0 for ranking in rankings)
