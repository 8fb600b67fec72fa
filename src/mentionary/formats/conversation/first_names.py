"""Common English first names and their diminutives, from the `nicknames` package."""

from functools import cache, lru_cache

from nicknames import NickNamer


def is_first_name(word: str) -> bool:
    """Whether a `word`, in any case, is a common first name or a diminutive of one."""
    word = word.casefold()
    return bool(formal_names(word) or _nicknames().nicknames_of(word))


@lru_cache(maxsize=1024)
def formal_names(nickname: str) -> set[str]:
    """The first names that a `nickname` may stand for: "robert" for "bob". All are lower case."""
    return _nicknames().canonicals_of(nickname)


@cache
def _nicknames() -> NickNamer:
    return NickNamer()
