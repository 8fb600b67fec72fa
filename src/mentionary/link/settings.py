"""The numbers that decide a link. A model stores them, so a later release cannot move them."""

from typing import NamedTuple


class Rules(NamedTuple):
    """What explains a difference between a mention and a name.

    The defaults were chosen on the development sets of BC5CDR and NCBI Disease. The limits on typos
    were not, since those sets have few. Frequencies are base-10 logarithms: per billion words for
    a language (the Zipf scale), and in documents for a corpus.

    Attributes:
        threshold: The least score of a link.
        unexplained: Multiplies the score of a link that is not explained. It is under `threshold`.
        retrieved: How many names are compared with a mention.
        typo: The weight of a typo.
        inflection: The weight of a regular ending.
        least_weight: An attested ending or swap must weigh more than this to explain anything.
        optional_word: The share of synonyms among a word's minimal pairs from which the word may be
            left out.
        empty_word: The share from which it may be left out even where the mention adds a modifier.
        common_word: The frequency in the language from which a word is no typo.
        rarest_modifier: The least frequency of a modifier. A rarer word makes another thing:
            retinyl acetate is no kind of acetate.
        typo_rarer: How much rarer than its word a typo must be in the language. "guage" is 1.8
            rarer than "gauge".
        substitution_rarer: How much rarer it must be if a letter is wrong, since more real words
            differ in that way. "adduction" is 1.7 rarer than "abduction".
        typo_rarer_in_corpus: How much rarer a typo must be in the training text.
    """

    threshold: float = 0.4
    unexplained: float = 0.3
    retrieved: int = 20
    typo: float = 0.9
    inflection: float = 0.75
    least_weight: float = 0.3
    optional_word: float = 0.4
    empty_word: float = 0.7
    common_word: float = 3.0
    rarest_modifier: float = 1.6
    typo_rarer: float = 1.5
    substitution_rarer: float = 2.5
    typo_rarer_in_corpus: float = 0.7


class Features(NamedTuple):
    """What is known about a mention and a listed name, or the weight of each of these.

    Attributes:
        bias: Always 1.
        cosine: The cosine of the two names' vectors, with typos and endings mended.
        doubt: The sum over paired words of 1 less the weight of their relation.
        length: The logarithm of the number of the mention's words.
        code: Whether each of the mention's words is a code: a number, or a letter or two.
        has_extra: Whether the mention has extra words, which the entry's names lack.
        extra: The number of extra words, each counted less by how optional it is.
        extra_rarity: How rare in the language the rarest extra word is, from 0 to 1.
        extra_code: Whether an extra word is a code.
        extra_listed: Whether an extra word is a name of another entry.
        has_missing: Whether the name has missing words, which the mention lacks.
        missing: The number of missing words, each counted less by how optional it is.
        missing_share: The missing words' share of the name's inverse document frequency.
        missing_usual: The sum over missing words of the share of the entry's names that have it.
        missing_code: Whether a missing word is a code.
        replaced: Whether there are both extra and missing words.
        unpaired: Whether no words pair up at all.
        usual: The mean share of the entry's names that have a word of the mention.
        distinctive: Of the names that have a paired word, the greatest share that is the entry's.
        main_name: The share of the words of the entry's main name that are paired.
        mentioned: Whether the document has the entry under a listed name.
    """

    bias: float = 0
    cosine: float = 0
    doubt: float = 0
    length: float = 0
    code: float = 0
    has_extra: float = 0
    extra: float = 0
    extra_rarity: float = 0
    extra_code: float = 0
    extra_listed: float = 0
    has_missing: float = 0
    missing: float = 0
    missing_share: float = 0
    missing_usual: float = 0
    missing_code: float = 0
    replaced: float = 0
    unpaired: float = 0
    usual: float = 0
    distinctive: float = 0
    main_name: float = 0
    mentioned: float = 0


class SharedName(NamedTuple):
    """The weight of each kind of evidence by which entries that share a name compete.

    The defaults were chosen on the development sets of BC5CDR and NCBI Disease.

    Attributes:
        main_name: The shared name is the entry's main name.
        mentioned: The document has the entry under another name.
        context: The cosine of the surrounding words with the entry's names.
        names: The logarithm of the entry's number of names. The fuller entry is the usual one.
    """

    main_name: float = 2.5
    mentioned: float = 3.2
    context: float = 4.8
    names: float = 0.8


# The default weights for a list with many synonyms, and for one with few. They were fitted on the
# development sets of BC5CDR and NCBI Disease by `python -m benchmarks.linking --parts weights`.
MANY_SYNONYMS = Features(
    bias=-4.96,
    cosine=7.44,
    doubt=-0.07,
    length=0.54,
    code=-1.92,
    has_extra=-0.74,
    extra=-0.26,
    extra_rarity=-1.83,
    extra_code=-1.12,
    extra_listed=-0.41,
    has_missing=0.6,
    missing=-1.25,
    missing_share=-3.84,
    missing_usual=0.8,
    missing_code=-1.27,
    replaced=1.27,
    unpaired=2.65,
    usual=-0.93,
    distinctive=1.56,
    main_name=0.65,
    mentioned=1.3,
)
FEW_SYNONYMS = Features(
    bias=-1.01,
    cosine=3.51,
    doubt=-0.3,
    length=-0.56,
    code=-2.98,
    has_extra=-0.98,
    extra=-0.44,
    extra_rarity=-1.23,
    extra_code=-0.25,
    extra_listed=-0.06,
    has_missing=0.78,
    missing=0.06,
    missing_share=-6.27,
    missing_usual=0.14,
    missing_code=-2.17,
    replaced=1.7,
    unpaired=0.0,
    usual=-1.27,
    distinctive=1.29,
    main_name=1.02,
    mentioned=1.81,
)
