"""Training the parts of `people`, over a tiny encoder."""

import random

import numpy as np
import torch

from mentionary import Document, Entity, Lexicon, Mention, Pipeline
from mentionary.dialogue.people.calibration import neutral_calibration
from mentionary.dialogue.people.finder import MentionFinder
from mentionary.dialogue.people.resolver import Resolver
from mentionary.dialogue.people.tagger import COLUMNS, Gazetteer, Gender, Tag
from mentionary.dialogue.people.vectors import QUERY_SIZE, split_pointers, word_vectors
from mentionary.lexicon.matching import Matcher
from mentionary.storage.folder import Model
from mentionary.text.words import split_words
from mentionary.training.core.loop import Run
from mentionary.training.dialogue.people.annotated import PRONOUN, Annotated
from mentionary.training.dialogue.people.embeddings import PackedEmbedding
from mentionary.training.dialogue.people.encoder import EncoderSettings, train_encoder
from mentionary.training.dialogue.people.examples import people_examples
from mentionary.training.dialogue.people.resolver import padded, train_resolver
from mentionary.training.dialogue.people.resolver_model import ResolverModel, ResolverSettings
from mentionary.training.dialogue.people.tagger import TaggerSettings, allowed_labels, train_tagger

GAZETTEER = Gazetteer({"ruth": -1.0, "ines": -1.0}, frozenset())


def story(seed):
    """A named woman and an unnamed doctor, in either order, and then a pronoun for each."""
    rng = random.Random(seed)
    name = rng.choice(["Ruth", "Ines"])
    firsts = [("", name, Tag.NAME, name), ("The ", "doctor", Tag.PERSON, "doctor")]
    seconds = [("", "She", PRONOUN, name), ("", "He", PRONOUN, "doctor")]
    text, marks = "", []
    for before, word, label, chain in [
        *rng.sample(firsts, 2),
        *rng.sample(seconds * 2, 2 + seed % 3),
    ]:
        start = len(text + before)
        marks.append(
            Mention(start, start + len(word), word, str(label), entities=[Entity(chain, chain)])
        )
        text += f"{before}{word} came home. "
    return Annotated(Document(text, mentions=marks), complete=frozenset(Tag))


def tiny(encoder, **settings):
    return EncoderSettings(name=encoder, layers=(1,), frozen_layers=0, heads=(), **settings)


def test_the_encoder_learns_to_point_at_antecedents(encoder):
    settings = tiny(encoder, batch_tokens=100, learning_rate=5e-3, epochs=8)
    tuned = train_encoder(list(map(story, range(36))), settings, Run())
    for text in ("Ruth came home. The doctor came home.", "The doctor came home. Ruth came home."):
        words = split_words(f"{text} She came home. He came home.")
        [vectors] = word_vectors(tuned, words)
        pointers = split_pointers(vectors)[1].astype(float)
        queries, keys, _ = np.split(pointers, [QUERY_SIZE, 2 * QUERY_SIZE], axis=1)
        she, he, ruth, doctor = map(words.forms.index, ["She", "He", "Ruth", "doctor"])
        assert queries[she] @ keys[ruth] > queries[she] @ keys[doctor]
        assert queries[he] @ keys[doctor] > queries[he] @ keys[ruth]


def test_packed_embeddings_take_half_a_byte_a_number_and_stay_close():
    torch.manual_seed(0)
    table = torch.randn(300, 64) * torch.rand(300, 1)
    packed = PackedEmbedding(table)
    assert packed.codes.nbytes == table.numel() // 2
    assert (packed(torch.arange(300)[None])[0] - table).norm() < 0.12 * table.norm()


def test_a_word_may_have_any_label_that_its_corpus_does_not_mark():
    marks = [
        Mention(0, 14, "Dr. Ruth Adler", str(Tag.NAME), entities=[Entity("1", "1")]),
        Mention(20, 23, "she", PRONOUN, entities=[Entity("1", "1")]),
    ]
    document = Document("Dr. Ruth Adler said she came", mentions=marks)
    annotated = Annotated(document, complete=frozenset([Tag.NAME, Tag.NAME_REST]))
    allowed = allowed_labels(annotated, split_words(document.text))

    def labels(word, group):
        return {label for label in group if allowed[word, COLUMNS[label]]}

    assert [labels(word, Tag) for word in (2, 3)] == [{Tag.NAME}, {Tag.NAME_REST}]
    assert labels(0, Tag) == labels(4, Tag) == set(Tag) - {Tag.NAME, Tag.NAME_REST}
    assert (labels(2, Gender), labels(4, Gender)) == ({Gender.FEMININE}, set(Gender))


def test_it_learns_to_find_and_resolve_whatever_the_padding(encoder):
    corpus = list(map(story, range(36)))
    frozen = train_encoder(corpus, tiny(encoder), Run())

    def vectors(document):
        return np.vstack(list(word_vectors(frozen, split_words(document.text))))

    small = TaggerSettings(
        projection_size=16, hidden_size=8, crop_words=8, epochs=12, learning_rate=0.03
    )
    tagger = train_tagger(corpus, frozen, vectors, GAZETTEER, small, Run())
    examples = [e for a in corpus for e in people_examples(a, tagger.read(a.document), tagger, 1)]
    settings = ResolverSettings(
        hidden_size=16, batch_mentions=24, epochs=8, members=1, learning_rate=0.02
    )
    graph = train_resolver(examples, settings, Run(), task="People")
    linker = Resolver(tagger=tagger, people=graph, things=graph, calibration=neutral_calibration())
    pipeline = Pipeline(Model(MentionFinder(tagger=tagger), linker, Matcher(Lexicon([])), {}))
    for gold in (story(seed).document for seed in range(100, 106)):
        found = [
            (m.text, [e.name.removeprefix("the ") for e in m.entities])
            for m in pipeline(gold.text).mentions
        ]
        assert found == [(m.text, [m.entities[0].id]) for m in gold.mentions]

    sizes = {name: array.shape[-1] for name, array in examples[0].inputs.items()}
    model = ResolverModel(sizes, settings).eval()
    alone, together = (
        model(**{name: tensor for name, tensor in padded(batch).items() if name in sizes})[1][-1, 0]
        for batch in (examples[:1], examples[:3])
    )
    assert len(alone) < len(together)
    assert torch.allclose(alone, together[: len(alone)], atol=1e-5)
