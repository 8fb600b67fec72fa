"""The tools that users would otherwise tag with. Each loader returns a function over texts."""

import random
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import mentionary
from mentionary import Document, Mention
from mentionary.text.sentences import split_sentences
from mentionary.text.words import split_words

Tagger = Callable[[Sequence[str]], list[list[Mention]]]


def train_spacy(labelled: Iterable[Document], folder: Path, seed: int) -> None:
    """spaCy's default NER, for five epochs."""
    import spacy
    from spacy.training import Example

    spacy.util.fix_random_seed(seed)
    nlp = spacy.blank("en")
    nlp.add_pipe("ner")
    examples = []
    for document in labelled:
        reference = nlp.make_doc(document.text)
        spans = (reference.char_span(m.start, m.end, m.type) for m in document.mentions)
        reference.ents = [span for span in spans if span]
        examples.append(Example(nlp.make_doc(document.text), reference))
    nlp.initialize(lambda: examples)
    for _ in range(5):
        random.shuffle(examples)
        for batch in spacy.util.minibatch(examples, 4):
            nlp.update(batch, drop=0.1)
    nlp.to_disk(folder)


def spacy_ner(folder: Path) -> Tagger:
    import spacy

    nlp = spacy.load(folder)
    return lambda texts: [_mentions(doc.ents) for doc in nlp.pipe(texts, batch_size=64)]


def phrase_matcher(lexicon: Path) -> Tagger:
    """spaCy's PhraseMatcher, which ignores case here, and keeps the longest of overlaps."""
    import spacy
    from spacy.matcher import PhraseMatcher

    nlp = spacy.blank("en")
    entries = mentionary.read_lexicon(lexicon)
    matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
    for type in entries.types:
        names = []
        for entry in entries:
            if entry.type == type:
                names += entry.names
        matcher.add(type, list(nlp.tokenizer.pipe(names)))
    return lambda texts: [
        _mentions(spacy.util.filter_spans(matcher(doc, as_spans=True)))
        for doc in nlp.tokenizer.pipe(texts)
    ]


def transformers_ner(name: str, device: str) -> Tagger:
    """The `transformers` pipeline, in sorted batches of 8. It has other types, so is not scored."""
    from transformers import pipeline

    tagger = pipeline("token-classification", name, aggregation_strategy="simple", device=device)

    def tag(texts: Sequence[str]) -> list[list[Mention]]:
        sentences = []
        for words in map(split_words, texts):
            for sentence in split_sentences(words):
                sentences.append(words.surface(sentence.start, sentence.stop))
        sentences.sort(key=lambda sentence: len(tagger.tokenizer.tokenize(sentence)))
        tagger(sentences, batch_size=8)
        return [[] for _ in texts]

    return tag


def _mentions(spans: Iterable) -> list[Mention]:
    return [Mention(span.start_char, span.end_char, span.text, span.label_) for span in spans]
