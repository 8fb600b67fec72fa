"""English words for people. A gender is 1 for masculine, -1 for feminine and 0 for neither.

Stored networks read features that are computed from the pronouns, `TITLES`, `RELATIONS`,
`ENDEARMENTS`, `ROLES`, `CONDITIONS` and `HOW_OFTEN`. Changing those lists changes their links.
"""

import re
from enum import StrEnum


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _gendered(masculine: str, feminine: str, neither: str) -> dict[str, int]:
    """The gender of each word of three lists, which have spaces between their words."""
    genders = dict.fromkeys(masculine.split(), 1)
    genders.update(dict.fromkeys(feminine.split(), -1))
    genders.update(dict.fromkeys(neither.split(), 0))
    return genders


FIRST_SINGULAR = _words("i me my mine myself")
FIRST_PLURAL = _words("we us our ours ourselves 's")  # as in "let's"
SECOND = _words("you your yours yourself yourselves ya")
THIRD_SINGULAR = _gendered("he him his himself", "she her hers herself", "")
THIRD_PLURAL = _words("they them their theirs themselves themself")
CHAT_PRONOUNS = {"u": "you", "ur": "your", "im": "i", "ive": "i"}
POSSESSIVE = _words("my our your his her their")

TITLES = _gendered(
    "mr mister sir uncle lord", "mrs ms miss madam aunt auntie lady", "dr doctor nurse prof "
    "professor officer detective captain judge coach president senator reverend mx",
)  # fmt: skip
# Further words before a name. They state no gender, and no network has them as a feature.
HONORIFICS = _words(
    "hon honourable honorable rt right rev revd dame baron baroness justice chief councillor cllr "
    "minister governor gov sen rep representative congressman congresswoman mayor ambassador "
    "general gen colonel col major lieutenant lt sergeant sgt capt inspector rabbi imam pastor"
)
RELATIONS = _gendered(
    "dad daddy father papa pop grandpa grandfather brother son husband boyfriend nephew boy man",
    "mom mum mommy mummy mother ma mama grandma grandmother granny nana sister daughter wife "
    "girlfriend niece girl woman",
    "friend boss cousin colleague",
)
ENDEARMENTS = _words("honey hon sweetie sweetheart darling dear babe baby buddy pal mate dude guy")
# Speaker labels that say what someone does, and not who they are.
ROLES = {*TITLES} | _words(
    "speaker agent caller customer client operator representative rep host guest moderator chair "
    "interviewer interviewee respondent participant patient user witness unknown unidentified man "
    "woman male female voice advisor adviser support"
)
# What users call the types in a list that holds both people and things.
PERSON_TYPES = _words(
    "person people per human individual speaker participant attendee character cast employee staff "
    "colleague member contact patient doctor nurse clinician author politician customer caller "
    "guest student teacher lawyer witness manager interviewer interviewee candidate player actor"
)
THING_TYPES = _words(
    "product device part equipment drug medication chemical disease condition software system tool "
    "project company organisation organization org place location thing"
)
_NOT_PLURALS = _words(
    "always perhaps sometimes thanks besides yours theirs folks seems looks means"
)
QUOTATION = re.compile(r'"[^"]*"|“[^”]*”')
REQUESTS = _words("can could will would do did are were have")  # as in "Ines could you…"
# The words before and after a "you" that often make it generic.
CONDITIONS = _words("if when whenever once unless")
HOW_OFTEN = _words("never always usually often normally typically generally")
SPEECH_VERBS = _words(
    "say says said saying tell tells told ask asks asked write writes wrote goes went replied "
    "texted emailed shouted yelled"
)


class Kind(StrEnum):
    """The form of a mention."""

    FIRST = "first person"
    SECOND = "second person"
    THIRD = "third person"
    NAME = "name"
    NOUN = "noun"

    @property
    def is_pronoun(self) -> bool:
        """Whether it is a pronoun of any person."""
        return self not in (Kind.NAME, Kind.NOUN)


def plain(text: str) -> str:
    """Text without case, and with plain apostrophes."""
    return text.casefold().replace("’", "'")


def kind_of(mention: str) -> Kind:
    """The form of a mention, by its text. One with a capital is a name, but for such as "Mom"."""
    word = plain(mention)
    if word in FIRST_SINGULAR or word in FIRST_PLURAL:
        return Kind.FIRST
    if word in SECOND:
        return Kind.SECOND
    if word in THIRD_SINGULAR or word in THIRD_PLURAL:
        return Kind.THIRD
    if mention.islower() or word in TITLES or word in RELATIONS or word in ENDEARMENTS:
        return Kind.NOUN
    return Kind.NAME


def stated_gender(word: str) -> int:
    """The gender that a pronoun, title or word of kinship states."""
    word = plain(word)
    return THIRD_SINGULAR.get(word) or TITLES.get(word) or RELATIONS.get(word) or 0


def looks_plural(word: str) -> bool:
    """Whether a word without case looks like a plural noun. It is a rough test, by the ending."""
    has_ending = word.endswith("s") and not word.endswith(("ss", "us", "is"))
    return len(word) > 4 and has_ending and word not in _NOT_PLURALS


def is_plural_of_things(word: str) -> bool:
    """Whether a word without case looks like a plural noun, and not like one for people."""
    is_for_people = word[:-1] in RELATIONS or word.endswith(("ers", "ors", "ists", "ents", "ians"))
    return looks_plural(word) and not is_for_people
