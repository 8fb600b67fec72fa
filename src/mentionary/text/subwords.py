"""From words to an encoder's token ids."""

from collections.abc import Callable
from functools import lru_cache

from tokenizers import Tokenizer
from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer

from mentionary.text.normalisation import normalise_unicode

_MAX_WORD_TOKENS = 16  # stored models rely on it: a change needs a new format of the model folder


class SubwordTokenizer:
    """Tokenises word by word, so that offsets never depend on the tokenizer's family.

    Args:
        definition: The content of a Hugging Face `tokenizer.json`.

    Attributes:
        of: Gives a word's token ids: at least one, and of a very long word only both ends.
        prefix, suffix: The special tokens around a sequence.
        separator: The special tokens between the two sequences of a pair.
        is_cased: Whether capitals give other tokens than small letters do.
    """

    def __init__(self, definition: str) -> None:
        self.definition = definition
        self._tokenizer = Tokenizer.from_str(definition)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()

        # The special tokens are all that the tokenizer puts around one word, and around two.
        single = self._tokenizer.encode(" a")
        word_places = [place for place, text in enumerate(single.sequence_ids) if text is not None]
        word_start, word_stop = word_places[0], word_places[-1] + 1
        self.prefix: list[int] = single.ids[:word_start]
        self.suffix: list[int] = single.ids[word_stop:]
        pair = self._tokenizer.encode(" a", " a")
        second_word_start = pair.sequence_ids.index(1)
        self.separator: list[int] = pair.ids[word_stop:second_word_start]

        self.is_cased = self._encode("A") != self._encode("a")
        self._model = self._tokenizer.model
        self._bert_case = _bert_case(self._tokenizer)
        self.of = lru_cache(maxsize=50_000)(self._tokenise)

    def __reduce__(self) -> tuple[type["SubwordTokenizer"], tuple[str]]:
        return SubwordTokenizer, (self.definition,)

    def _tokenise(self, form: str) -> list[int]:
        if self._bert_case and form.isascii() and form.isalnum():
            ids = [token.id for token in self._model.tokenize(self._bert_case(form))]
        else:
            ids = self._encode(normalise_unicode(form))
        ids = ids or self._encode("?")  # a tokenizer's normaliser may delete the whole word
        if len(ids) <= _MAX_WORD_TOKENS:
            return ids
        half = _MAX_WORD_TOKENS // 2
        return ids[:half] + ids[-half:]

    def _encode(self, word: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(f" {word}", add_special_tokens=False).ids
        return ids


def _bert_case(tokenizer: Tokenizer) -> Callable[[str], str] | None:
    """All that a BERT tokenizer does to a word of ASCII letters and digits before cutting it up.

    Going straight to the model is several times as fast as the tokenizer's whole pipeline.

    Returns:
        The function that gives a word its case. None for a tokenizer that may do more.
    """
    normaliser = tokenizer.normalizer
    is_bert = isinstance(normaliser, BertNormalizer)
    is_bert = is_bert and isinstance(tokenizer.pre_tokenizer, BertPreTokenizer)
    added_tokens = tokenizer.get_added_tokens_decoder().values()
    if not is_bert or any(token.content.isalnum() for token in added_tokens):
        return None
    return str.lower if normaliser.lowercase else str
