"""The components that a model folder may name. A new one needs only to be listed here."""

from mentionary.component import Component
from mentionary.dialogue.amore import AmoreLinker
from mentionary.dialogue.combined import CombinedFinder, CombinedLinker
from mentionary.dialogue.people.finder import MentionFinder
from mentionary.dialogue.people.resolver import Resolver
from mentionary.dialogue.pointer.linker import PointerLinker
from mentionary.dialogue.trained_finder import TrainedFinder
from mentionary.find.ensemble import EnsembleFinder
from mentionary.find.library_finder import LibraryFinder
from mentionary.find.lookup import LookupFinder
from mentionary.find.nli import EntailmentFinder
from mentionary.find.reranking import RerankedFinder
from mentionary.find.spans import SpanFinder
from mentionary.link.exact import ExactLinker
from mentionary.link.similarity import SimilarityLinker

COMPONENTS: tuple[type[Component], ...] = (
    # Finding
    LookupFinder,
    LibraryFinder,
    EnsembleFinder,
    SpanFinder,
    RerankedFinder,
    EntailmentFinder,
    # Linking
    ExactLinker,
    SimilarityLinker,
    # Dialogue
    TrainedFinder,
    PointerLinker,
    AmoreLinker,
    MentionFinder,
    Resolver,
    CombinedFinder,
    CombinedLinker,
)
