"""Whether a text is English, told by its function words.

This is asked of every document with a mention, so `text.languages.detect_language` will not do: it
loads a dictionary, which takes seconds, for any fragment such as "pump leaking".
"""

import string

import regex

_OPENING_CHARACTERS = 1500  # enough to tell a language by
_LATIN_LETTER = regex.compile(r"\p{Latin}")
_OTHER_LETTER = regex.compile(r"[\p{L}--\p{Latin}]", regex.VERSION1)

_ENGLISH = frozenset(
    """
    the and of to is was were are be been has have had with without for from that this it its not
    by on at or but he she they we you my his her their our there which who when will would
    can could may did does any if after denies denied never
    """.split()
)
# The commonest words and the negations of languages in the Latin script, less those that are also
# words, names or shorthand in English.
_OTHER_LANGUAGES = {
    "Catalan": "amb els és però això aquest també",
    "Croatian": "je su nije nema koji ili što bez",
    "Czech, Slovak": "není jsem jsou byl byla nebo že při který jako žádné nie sú bol aj ako",
    "Danish, Norwegian": "og ikke det på jeg ingen uden uten har som blev ble",
    "Dutch": "het een niet geen zijn voor ik ook maar zonder heeft werd bij naar wordt",
    "Finnish, Estonian": "ja ei oli että mutta ovat kun myös ilman ning kui",
    "French": "le les une est pas du des dans avec qui sur au il elle ne aucun aucune été",
    "German": "der das und ist nicht kein keine keinen ein eine einen mit von zu auf für ohne "
    "ich sich wurde bei nach auch oder wird",
    "Hungarian": "az és nem egy hogy nincs vagy",
    "Indonesian": "yang tidak dengan untuk dari itu pada tanpa saya",
    "Italian": "di che è della sono nel alla gli senza nessun nessuna anche dei",
    "Polish": "się jest że oraz był była przez czy brak dla",
    "Portuguese": "não uma ao foi sem da mas muito",
    "Romanian": "și şi în este fără pentru fost sunt",
    "Spanish": "de la el los las que en un una del por para es se lo pero sin tiene fue está "
    "ni muy hubo ningún ninguna",
    "Swahili": "kwa katika hakuna kuwa",
    "Swedish": "och inte är att för ett jag utan inga",
    "Tagalog": "ang mga walang ako",
    "Turkish": "bir için ile değil yok çok olarak",
    "Vietnamese": "không và của là có được các một bị",
}
_FOREIGN = frozenset(" ".join(_OTHER_LANGUAGES.values()).split())


def is_english(text: str) -> bool:
    """Whether a text opens in the Latin script, with no fewer English function words than foreign.

    Acronyms and names look like foreign words ("LE", "Los Angeles"). So a word with a capital
    counts as foreign only where it opens the text, or where the whole text is in capitals.

    Args:
        text: Only its first 1,500 characters are read.
    """
    opening = text[:_OPENING_CHARACTERS]
    if not opening.isascii() and _is_in_another_script(opening):
        return False

    is_in_capitals = opening.isupper()
    english = 0
    foreign = 0
    # Splitting only at spaces leaves "de-ice" whole, so that it has no Spanish "de".
    for index, written in enumerate(opening.split()):
        word = written.strip(string.punctuation)
        if word.lower() in _ENGLISH:
            english += 1
        elif word.lower() in _FOREIGN:
            opens_text = index == 0 and word.istitle()
            is_no_acronym = is_in_capitals and len(word) > 2
            if word.islower() or opens_text or is_no_acronym:
                foreign += 1
    return english >= foreign


def _is_in_another_script(text: str) -> bool:
    """Whether over a third of the letters are not Latin. The Latin ones may all be in names."""
    return 2 * len(_OTHER_LETTER.findall(text)) > len(_LATIN_LETTER.findall(text))
