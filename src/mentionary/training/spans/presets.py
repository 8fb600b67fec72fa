"""Which models teach and learn, for each preset and language."""

from collections.abc import Mapping
from dataclasses import dataclass

from mentionary.find.span_encoder import SpanEncoder, shipped_encoder
from mentionary.training.choices import Preset
from mentionary.training.pretraining.exporting import live_encoder
from mentionary.training.pretraining.models import (
    LARGE,
    MULTILINGUAL,
    SMALL,
    Pretrained,
    new_recogniser,
)
from mentionary.training.pretraining.network import Recogniser
from mentionary.training.spans.fine_tuning import TuningSettings

_COLD_OFFSET = -2.0  # of a new head, which would otherwise take most spans for mentions


@dataclass(frozen=True)
class Student:
    """A model that learns from the list and from another model's labels.

    Attributes:
        start: The shipped recogniser that it starts from, or the name of an encoder.
        settings: Its hyperparameters.
        tolerates_int8: If not, it tags in float, and int8 is not tried.
    """

    start: Pretrained | str
    settings: TuningSettings
    tolerates_int8: bool = True

    @property
    def encoder(self) -> str:
        """The hub name or folder of its encoder."""
        return self.start if isinstance(self.start, str) else self.start.encoder

    def load(self) -> Recogniser:
        """The model as training starts from it: pre-trained, or under new heads."""
        if not isinstance(self.start, str):
            return self.start.load()
        model = new_recogniser(self.start)
        model.head["offset"].data.fill_(_COLD_OFFSET)
        return model


_SMALL_STUDENT = Student(SMALL, TuningSettings())
# It starts out as good as its labels, so it is trained gently, or it would learn their errors.
# Rounding to int8 turns 2 to 5% of its decisions.
_LARGE_STUDENT = Student(LARGE, TuningSettings(encoder_rate=3e-4, steps=100), tolerates_int8=False)
# The multilingual teacher misses many names, so its student must lean on context and on itself.
_MULTILINGUAL_STUDENT = Student(
    MULTILINGUAL,
    TuningSettings(encoder_rate=7e-4, substitution=0.5, masking=0.2, overrule_from=0.3),
)
_COLD_SETTINGS = TuningSettings(head_rate=3e-3, steps=400)


@dataclass(frozen=True)
class Recipe:
    """The models of a training run.

    Attributes:
        teacher: The shipped recogniser that labels the text.
        students: By name. The first learns from the teacher, and any other from the one before it.
            Several tag together, as an ensemble.
    """

    teacher: Pretrained
    students: Mapping[str, Student]

    def load_teacher(self, device: str) -> SpanEncoder:
        """The teacher, frozen. The small model runs as it ships, and the others on `device`."""
        if self.teacher is SMALL:
            return shipped_encoder()
        return live_encoder(self.teacher.load(), device)


def choose_recipe(preset: Preset, encoder: str | None, *, is_english: bool) -> Recipe:
    """Choose the teacher and the students.

    Args:
        preset: The trade of speed for accuracy.
        encoder: The student, if the user named one. English text is then labelled by the small
            model, which needs no download.
        is_english: If not, the multilingual model teaches.
    """
    if encoder:
        teacher = SMALL if is_english else MULTILINGUAL
        return Recipe(teacher, {"named": Student(encoder, _COLD_SETTINGS)})
    if not is_english:
        return Recipe(MULTILINGUAL, {"multilingual": _MULTILINGUAL_STUDENT})
    if preset is Preset.BEST:
        return Recipe(LARGE, {"small": _SMALL_STUDENT, "large": _LARGE_STUDENT})
    return Recipe(LARGE, {"small": _SMALL_STUDENT})
