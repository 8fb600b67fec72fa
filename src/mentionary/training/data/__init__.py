"""From raw text and a lexicon to labelled sentences, by distant supervision."""
