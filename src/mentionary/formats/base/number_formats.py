"""A workbook's numbers as their cells show them (ECMA-376 part 1, 18.8.31).

openpyxl gives a cell's number format but does not apply it. Codes depend on it: the number 1.1
is the code 1.1 under the format 0.0, and 1.10 under 0.00.
"""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from itertools import chain

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|.', re.IGNORECASE | re.DOTALL)
_DIGIT_PLACES = ("0", "#", "?")  # the tokens that stand for a digit. Only "0" pads with zeros
_UNSUPPORTED = re.compile(r"[eE@]|\[[<>=].*")  # exponents, text and conditions
_BEFORE_THOUSANDS = re.compile(r"\B(?=(?:\d{3})+$)")
_MAX_FORMAT_LENGTH = 255  # as in Excel
_MAX_FORMATTED = 1e20  # a larger number shows with an exponent
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)


def shown_number(value: float, number_format: str) -> str:
    """The text of a cell that holds a number.

    Args:
        value: The number.
        number_format: Such as `000-00`, `#,##0.00`, `0%` or `"P-"0000`.

    Returns:
        The text with English separators. Under a format with a fraction, an exponent or a
        condition, or one that hides the number, it is the plain number.
    """
    is_in_range = abs(value) < _MAX_FORMATTED
    is_whole = isinstance(value, int) or (is_in_range and value.is_integer())
    plain = str(int(value)) if is_whole else f"{value:.15G}"  # Excel keeps 15 digits
    if number_format == "General" or not is_in_range:
        return plain
    sections = _sections(number_format)
    if not sections:
        return plain

    tokens = _section_for(value, sections)
    digits = plain.removeprefix("-")
    # A section for negative numbers writes its own sign.
    sign = "-" if value < 0 and len(sections) == 1 else ""
    if any(token.lower() == "general" for token in tokens):
        pieces = [digits if token.lower() == "general" else _literal(token) for token in tokens]
        return sign + "".join(pieces)
    if any(token in _DIGIT_PLACES for token in tokens):
        return sign + _fill_places(Decimal(digits), tokens).strip()
    return plain


@lru_cache(maxsize=256)
def _sections(number_format: str) -> list[list[str]]:
    """The tokens of each section of a format, which semicolons part. Empty if not supported."""
    if len(number_format) > _MAX_FORMAT_LENGTH:
        return []
    tokens = _TOKEN.findall(number_format)
    if "/" in tokens and "?" in tokens:  # a fraction
        return []
    sections: list[list[str]] = [[]]
    for token in tokens:
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    number_tokens = chain.from_iterable(sections[:3])  # a fourth section is for text
    if any(map(_UNSUPPORTED.fullmatch, number_tokens)):
        return []
    return sections


def _section_for(value: float, sections: list[list[str]]) -> list[str]:
    """A second section is for negative numbers, and a third for zero."""
    if value < 0 and len(sections) > 1:
        return sections[1]
    if value == 0 and len(sections) > 2:
        return sections[2]
    return sections[0]


def _fill_places(number: Decimal, tokens: list[str]) -> str:
    """Put the digits of a number that is not negative into the places of a format's section."""
    point = tokens.index(".") if "." in tokens else len(tokens)
    places = [index for index, token in enumerate(tokens) if token in _DIGIT_PLACES]
    whole_places = [index for index in places if index < point]
    fraction_places = [index for index in places if index > point]

    # "%" multiplies by 100. A comma after the last place divides by 1,000: "0," shows 12000 as 12.
    scaling_commas = tokens[places[-1] :].count(",")
    number = number.scaleb(2 * tokens.count("%") - 3 * scaling_commas)
    last_decimal = Decimal(1).scaleb(-len(fraction_places))
    number = number.quantize(last_decimal, context=_ROUNDING)

    whole, _, fraction = f"{number:f}".partition(".")
    whole = whole.lstrip("0").zfill(tokens[:point].count("0"))
    fraction = fraction.rstrip("0").ljust(tokens[point:].count("0"), "0")
    if "," in tokens[: places[-1]]:
        whole = _BEFORE_THOUSANDS.sub(",", whole)

    shown = ["" if token in _DIGIT_PLACES or token == "," else _literal(token) for token in tokens]
    for index, digit in zip(fraction_places, fraction, strict=False):
        shown[index] = digit
    # The whole part fills its places from the right. The first place takes all that is left.
    for index in reversed(whole_places[1:]):
        shown[index] = whole[-1:]
        whole = whole[:-1]
    first_place = whole_places[0] if whole_places else point
    shown[first_place] = whole + shown[first_place]
    return "".join(shown)


def _literal(token: str) -> str:
    """What a token prints that is no place for a digit."""
    if token.startswith("[$"):  # a currency and a locale, as in [$€-407]
        return token[2:-1].partition("-")[0]
    if token.startswith(("[", "_", "*")):  # a colour, or padding
        return ""
    if token.startswith("\\"):
        return token[1:]
    return token.strip('"')
