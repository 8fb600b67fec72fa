import random
from dataclasses import replace

import numpy as np
import pytest
import torch

import mentionary
from mentionary import Entity, Entry, Lexicon, Mention, MentionaryError
from mentionary.dialogue.amore import Vocabulary, batch_inputs
from mentionary.formats.conversation.turns import Conversation
from mentionary.training.core.loop import as_tensors
from mentionary.training.dialogue import linker as dialogue
from mentionary.training.dialogue.amore_model import AmoreModel, AmoreSettings
from mentionary.training.dialogue.finder import FinderSettings
from mentionary.training.dialogue.pointer_model import PointerSettings
from mentionary.training.dialogue.word_vectors import from_word2vec

NAMES = ["Ines", "Tomas", "Ruth", "Omar"]
CAST = Lexicon(Entry(name, "Person", name.lower()) for name in [*NAMES, "Zelda"])


def scene(seed):
    """Two people talk. "she" is always Zelda, who never speaks and is never named."""
    rng = random.Random(seed)
    pair = rng.sample(NAMES, 2)
    conversation, mentions = Conversation(), []
    for turn in range(4):
        speaker, listener = pair[turn % 2], pair[1 - turn % 2]
        word, meant = rng.choice([("I", speaker), ("you", listener), ("she", "Zelda")])
        start = conversation.add(f"{word} went home .", [speaker])
        entities = [Entity(meant.lower(), meant)]
        mentions.append(Mention(start, start + len(word), "", "Person", entities=entities))
    return conversation.document(str(seed), mentions)


def accuracy(pipeline, words):
    gold = [scene(seed) for seed in range(100, 120)]
    hits = [
        [entity.id for entity in actual.entities] == [expected.entities[0].id]
        for document, tagged in zip(gold, pipeline.pipe(gold, given_mentions=True), strict=True)
        for expected, actual in zip(document.mentions, tagged.mentions, strict=True)
        if expected.text in words
    ]
    return sum(hits) / len(hits)


@pytest.mark.parametrize(
    ("method", "words"),
    [("pointer", {"I", "you", "she"}), ("amore", {"I", "she"}), ("amore-no-library", {"I", "she"})],
)
def test_each_method_learns_and_survives_saving(method, words, encoder, tmp_path, monkeypatch):
    small = {
        "hidden_size": 24,
        "entity_size": 12,
        "learning_rate": 0.02,
        "folds": 2,
        "batch_size": 8,
    }
    monkeypatch.setattr(dialogue, "AmoreSettings", lambda **given: AmoreSettings(**given, **small))
    monkeypatch.setattr(
        dialogue, "PointerSettings", lambda **given: PointerSettings(**given, members=2)
    )
    monkeypatch.setattr(dialogue, "FinderSettings", lambda: FinderSettings(least_steps=30))
    scenes = [*map(scene, range(40)), mentionary.Document("", labelled=True)]
    epochs = 6 if method == "pointer" else 20
    trained = mentionary.train_dialogue(CAST, scenes, method=method, encoder=encoder, epochs=epochs)
    trained.save(tmp_path / "model")
    loaded = mentionary.load(tmp_path / "model")
    assert accuracy(loaded, words) > 0.9
    assert loaded(scenes[0]) == trained(scenes[0])
    assert [mention.text for mention in loaded("Ines: I went home.").mentions] == ["I"]


def test_an_entity_outside_the_cast_is_named():
    with pytest.raises(MentionaryError, match="'zelda', which is no id of the cast"):
        mentionary.train_dialogue(Lexicon(CAST.entries[:-1]), map(scene, range(9)))


def test_unlabelled_conversations_point_to_the_people_model():
    with pytest.raises(MentionaryError, match="--model people"):
        mentionary.train_dialogue(CAST, [replace(scene(0), mentions=[])])


class TestAmoreModel:
    @pytest.fixture
    def model(self):
        torch.manual_seed(0)
        settings = AmoreSettings(hidden_size=5, entity_size=2)
        return AmoreModel(torch.randn(9, 3), speakers=4, entities=2, settings=settings).eval()

    def test_it_is_a_bidirectional_lstm_whatever_the_padding(self, model):
        vocabulary = Vocabulary(["i", "you", "went", "home"], ["ines", "tomas", "ruth", "omar"])
        [long], [short, *_] = (vocabulary.chunks(scene(0), size) for size in (99, 6))
        both = torch.nn.LSTM(5, 5, bidirectional=True)
        leftward = {f"{name}_reverse": value for name, value in model.leftward.state_dict().items()}
        both.load_state_dict(model.rightward.state_dict() | leftward)
        words, speakers = torch.as_tensor(short.words), torch.as_tensor(short.speakers[:, 0])
        inputs = torch.tanh(torch.cat([model.words(words), model.speakers(speakers)], dim=1))
        expected = model.output(both(inputs)[0][short.positions])
        actual = model(**as_tensors(batch_inputs([short, long]), "cpu"))[: len(expected)]
        assert torch.allclose(actual, expected, atol=1e-6)

    def test_equation_3_takes_unscaled_cosines(self, model):
        model.library.data = torch.tensor([[6.0, 8.0], [0.0, -2.0]])
        probabilities = model.logits(torch.tensor([[3.0, 4.0]])).softmax(1)
        # The cosines are 1 and -0.8, and 1 / (1 + e^-1.8) = 0.858149.
        assert probabilities[0].tolist() == pytest.approx([0.858149, 0.141851], abs=1e-5)


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin"])
def test_word2vec_files(write, name):
    rows = {b"Home": [1, 2], b"other": [3, 4], b"home": [5, 6]}
    pack = {
        "vectors.txt": lambda values: " ".join(map(str, values)).encode(),
        "vectors.bin": lambda values: np.array(values, "<f4").tobytes(),
    }[name]
    content = b"3 2\n" + b"".join(word + b" " + pack(row) + b"\n" for word, row in rows.items())
    vectors = from_word2vec({"absent": 1, "home": 2}, write(name, content))
    assert vectors.tolist() == [[0, 0], [0, 0], [1, 2]]
    with pytest.raises(MentionaryError, match=f"{name}, line 5"):
        from_word2vec({"home": 1}, write(name, b"4" + content[1:]))
