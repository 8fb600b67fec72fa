from mentionary import Entry, Lexicon
from mentionary.lexicon.matching import Matcher


def test_a_hidden_name_is_gone_even_after_it_was_looked_up():
    aspirin = Entry("aspirin", "Drug", "D1")
    matcher = Matcher(Lexicon([aspirin]))
    assert matcher.entries_keyed("aspirin") == [aspirin]
    assert matcher.without({"aspirin"}).entries_keyed("aspirin") == []
    assert matcher.entries_keyed("aspirin") == [aspirin]
