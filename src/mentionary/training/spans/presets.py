"""Which models teach and learn, for each preset and language."""

from dataclasses import dataclass, replace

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

_ADAPTER_SETTINGS = TuningSettings(encoder_rate=7e-4)
# The multilingual teacher misses many names, so its student must lean on context and on itself.
_MULTILINGUAL_SETTINGS = replace(
    _ADAPTER_SETTINGS, substitution=0.5, masking=0.2, overrule_from=0.3
)
_COLD_SETTINGS = TuningSettings(head_rate=3e-3, steps=400)
_COLD_OFFSET = -2.0  # of a new head, which would otherwise take most spans for mentions


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The two models of a training run.

    Attributes:
        teacher: The shipped recogniser that labels the text.
        student: The shipped recogniser that learns from it, or the name of an encoder.
    """

    teacher: Pretrained
    student: Pretrained | str

    @property
    def student_name(self) -> str:
        """The hub name or folder of the student's encoder."""
        return self.student if isinstance(self.student, str) else self.student.encoder

    @property
    def settings(self) -> TuningSettings:
        """The student's hyperparameters."""
        if isinstance(self.student, str):
            return _COLD_SETTINGS
        if self.student is MULTILINGUAL:
            return _MULTILINGUAL_SETTINGS
        return _ADAPTER_SETTINGS if self.student.is_adapter else TuningSettings()

    def load_teacher(self, device: str) -> SpanEncoder:
        """The teacher, frozen. The small model runs as it ships, and the others on `device`."""
        if self.teacher is SMALL:
            return shipped_encoder()
        return live_encoder(self.teacher.load(), device)

    def load_student(self) -> Recogniser:
        """The student as training starts from it: pre-trained, or under new heads."""
        if not isinstance(self.student, str):
            return self.student.load()
        model = new_recogniser(self.student)
        model.head["offset"].data.fill_(_COLD_OFFSET)
        return model


def choose_recipe(preset: Preset, encoder: str | None, *, is_english: bool) -> Recipe:
    """Choose the teacher and the student.

    Args:
        preset: The trade of speed for accuracy.
        encoder: The student, if the user named one. English text is then labelled by the small
            model, which needs no download.
        is_english: If not, the multilingual model teaches.
    """
    if not is_english:
        return Recipe(teacher=MULTILINGUAL, student=encoder or MULTILINGUAL)
    if encoder:
        return Recipe(teacher=SMALL, student=encoder)
    return Recipe(teacher=LARGE, student=LARGE if preset is Preset.BEST else SMALL)
