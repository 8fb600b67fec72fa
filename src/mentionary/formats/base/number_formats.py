"""A workbook's numbers as their cells show them (ECMA-376 part 1, 18.8.31).

openpyxl gives a cell's number format but does not apply it. Codes depend on it: the number 1.1
is the code 1.1 under the format 0.0, and 1.10 under 0.00.
"""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|.', re.IGNORECASE | re.DOTALL)
_PLACES = ("0", "#", "?")
_NOT_APPLIED = re.compile(r"[eE@]|\[[<>=].*")  # exponents, text and conditions
_MAX_FORMAT = 255  # characters, as in Excel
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
    is_whole = isinstance(value, int) or (abs(value) < 1e20 and value.is_integer())
    plain = str(int(value)) if is_whole else f"{value:.15G}"  # Excel keeps 15 digits
    if number_format == "General" or not abs(value) < 1e20:
        return plain
    sections = _sections(number_format)
    index = 1 if value < 0 else 2 if value == 0 else 0
    tokens = sections[index if index < len(sections) else 0] if sections else []
    sign = "-" if value < 0 and len(sections) == 1 else ""
    digits = plain.removeprefix("-")
    if any(token.lower() == "general" for token in tokens):
        return sign + "".join(digits if t.lower() == "general" else _literal(t) for t in tokens)
    if not any(token in _PLACES for token in tokens):
        return plain
    return sign + _filled(Decimal(digits), tokens).strip()


@lru_cache(maxsize=256)
def _sections(number_format: str) -> list[list[str]]:
    """The tokens for positive numbers, negative ones and zero. Empty if it is not applied."""
    tokens = _TOKEN.findall(number_format) if len(number_format) <= _MAX_FORMAT else []
    sections: list[list[str]] = [[]]
    for token in tokens:
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    is_fraction = "/" in tokens and "?" in tokens
    used = [token for section in sections[:3] for token in section]
    return [] if is_fraction or any(map(_NOT_APPLIED.fullmatch, used)) else sections


def _filled(number: Decimal, tokens: list[str]) -> str:
    """Put the digits into the format's places. The first place takes any that are left over."""
    point = tokens.index(".") if "." in tokens else len(tokens)
    places = [position for position, token in enumerate(tokens) if token in _PLACES]
    before, after = [p for p in places if p < point], [p for p in places if p > point]
    commas = [position for position, token in enumerate(tokens) if token == ","]
    thousands = sum(position > places[-1] for position in commas)  # "0," shows 12000 as 12
    number = number.scaleb(2 * tokens.count("%") - 3 * thousands)
    number = number.quantize(Decimal(1).scaleb(-len(after)), context=_ROUNDING)
    whole, _, fraction = f"{number:f}".partition(".")
    whole = whole.lstrip("0").zfill(sum(tokens[p] == "0" for p in before))
    fraction = fraction.rstrip("0").ljust(sum(tokens[p] == "0" for p in after), "0")
    shown = ["" if token in (*_PLACES, ",") else _literal(token) for token in tokens]
    if len(commas) > thousands:
        whole = re.sub(r"\B(?=(?:\d{3})+$)", ",", whole)
    for position, digit in zip(after, fraction, strict=False):
        shown[position] = digit
    for position in reversed(before[1:]):
        whole, shown[position] = whole[:-1], whole[-1:]
    first = before[0] if before else point
    shown[first] = whole + shown[first]
    return "".join(shown)


def _literal(token: str) -> str:
    """What a token prints. Padding and colours print nothing, and [$€-407] its symbol."""
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token.startswith(("[", "_", "*")):
        return ""
    return token[1:] if token.startswith("\\") else token.strip('"')
