from mentionary import Mention
from mentionary.text.words import split_words
from mentionary.training.core.loop import Run
from mentionary.training.spans.type_probe import retyped


def test_proposals_take_the_type_of_the_known_mentions_that_they_resemble(encoder):
    def mention(name, type):
        return [Mention(4, 4 + len(name), name, type)]

    names = {"Code": ["111", "1111", "11111"], "Drug": ["aine", "bine", "cine"]}
    known = [mention(name, type) for type in names for name in names[type]]
    asked = [mention("111111", "Drug"), mention("dine", "Code")]
    words = [split_words(f"the {own[0].text} was low") for own in known + asked]
    advised = retyped(words, [*known, [], []], [[]] * 6 + asked, encoder, Run())
    assert [m.type for own in advised for m in own] == ["Code", "Drug"]
