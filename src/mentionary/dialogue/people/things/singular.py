"""The listed things that "it", "this one" and "the device" may refer to."""

from collections.abc import Iterator
from typing import NamedTuple

from mentionary.dialogue.encoder import FrozenEncoder
from mentionary.dialogue.features import BlockSizes
from mentionary.dialogue.people.chooser import Options, log_probability, prefixed
from mentionary.dialogue.people.decoding import decode
from mentionary.dialogue.people.things.entries import PUBLIC_BODIES, is_called, is_echoed_by
from mentionary.dialogue.people.things.features import thing_blocks
from mentionary.dialogue.people.things.scene import IT, ThingScene
from mentionary.dialogue.scores import likeliest
from mentionary.lexicon import Entry
from mentionary.utils.onnx import Graph

_UNLISTED = Entry("", "")
_OWNERS = ("my", "your", "ur")
_PHRASES_BACK = 12  # in which a public body is taken to have to do with a listed thing


class ThingReference(NamedTuple):
    """A phrase that may refer to a listed thing.

    Attributes:
        start, stop: Its words.
        options: The features of each entry that it may mean.
        lookalike: If it is easily taken for a listed thing but is ruled out, as "the agency" is
            beside a firm, the type of that thing and the probability of this.
    """

    start: int
    stop: int
    options: Options
    lookalike: tuple[str, float] = ("", 0.0)


def singular_references(
    scene: ThingScene, encoder: FrozenEncoder, graph: Graph, sizes: BlockSizes
) -> Iterator[ThingReference]:
    """Run the network over a document's things, and give each phrase that could refer back.

    Args:
        scene: The document's things.
        encoder: The tagger's encoder.
        graph: The resolver's network for things.
        sizes: How the scene is cut up for it.
    """

    def start(index: int) -> Entry:
        """A nameless entity. That of a public body has the type of the thing named before it."""
        named = _named_before(scene, index, _PHRASES_BACK)
        if named and scene.head(scene.phrases[index]) in PUBLIC_BODIES:
            return Entry("", named[-1].type)
        return _UNLISTED

    for index, scores in decode(graph, thing_blocks(scene, encoder, sizes), start):
        phrase = scene.phrases[index]
        if phrase.first is None:
            continue
        listed = {entry: score for entry, score in scores.items() if entry.name}
        # If "the scanner" is a listed thing at all, it is the QuickScan.
        head = scene.head(phrase)
        recent = set(_named_before(scene, index, sizes.before))
        echoed = [entry for entry in recent if head not in IT and is_echoed_by(entry, head)]
        if listed and len(echoed) == 1:
            listed = {echoed[0]: sum(listed.values())}

        bodies = [(e.type, score) for e, score in scores.items() if e.type and not e.name]
        lookalike = max(bodies, key=lambda body: body[1], default=("", 0.0))
        for entry in likeliest(listed):
            if _is_another_thing(scene, index, entry):
                lookalike = entry.type, sum(listed.values())
                listed = {}

        form = "it" if head in IT else "noun"
        rest = 1 - sum(listed.values())
        options: Options = {None: prefixed(form, {"network": log_probability(rest)})}
        for entry, score in listed.items():
            options[entry] = prefixed(form, {"bias": 1.0, "network": log_probability(score)})
        yield ThingReference(phrase.first, phrase.stop, options, lookalike)


def _named_before(scene: ThingScene, index: int, count: int) -> list[Entry]:
    """The entries that the `count` phrases before an index name, in order."""
    phrases = scene.phrases[max(index - count, 0) : index]
    return [phrase.entry for phrase in phrases if phrase.entry]


def _is_another_thing(scene: ThingScene, index: int, entry: Entry) -> bool:
    """Whether a phrase is a speaker's or a listener's own thing, with no sign of being an entry.

    "your device" needs no antecedent, unlike "the device". So it is the entry only if its noun is
    in the entry's name or type. An "it" goes with such a noun just before it in its sentence.
    """
    phrase = scene.phrases[index]
    if scene.head(phrase) in IT and index > 0:
        before = scene.phrases[index - 1]
        if scene.sentence_of(before.start) == scene.sentence_of(phrase.start):
            phrase = before
    noun = scene.head(phrase)
    if phrase.first is None or noun in IT or scene.forms[phrase.first - 1] not in _OWNERS:
        return False
    return not (is_echoed_by(entry, noun) or is_called(entry, noun))
