from collections import Counter
from pathlib import Path

import pytest
from tokenizers import Tokenizer

from mentionary.find.token_table import shipped_tokenizer
from mentionary.text.passages import cut_passages
from mentionary.text.subwords import SubwordTokenizer
from mentionary.text.words import split_words


def test_every_span_of_a_long_sentence_is_scored_exactly_once(encoder):
    subwords = SubwordTokenizer(Path(encoder, "tokenizer.json").read_text())
    words = split_words("she took " + "x" * 90 + " daily and zyxine " * 200)
    passages = list(cut_passages(words, [range(len(words))], subwords, max_width=3))
    spans = Counter(tuple(span + p.first_word) for p in passages for span in p.spans)
    assert len(passages) > 5
    assert max(len(passage.tokens) for passage in passages) == 128
    assert spans == {(a, a + w): 1 for w in (1, 2, 3) for a in range(len(words) - w + 1)}


@pytest.mark.parametrize("is_cased", [False, True])
def test_a_word_gets_the_tokens_of_the_whole_tokenizer(is_cased):
    tokenizer = Tokenizer.from_str(shipped_tokenizer().definition)
    tokenizer.normalizer.lowercase = not is_cased
    tokenizer.no_padding()
    subwords = SubwordTokenizer(tokenizer.to_str())
    for word in ["door", "Door", "QUORAZINE", "6204RS", "x" * 120, "'s", "Café"]:
        assert subwords.of(word) == tokenizer.encode(word, add_special_tokens=False).ids
