"""What each preset trains."""

from dataclasses import dataclass

from mentionary.training.choices import Preset
from mentionary.training.core import encoder as encoders
from mentionary.training.spans.objective import SpanSettings
from mentionary.training.teachers.discovery import Teachers
from mentionary.utils.progress import Progress

NAME_DETECTOR = "dslim/bert-base-NER"  # English only, and trained on CoNLL-2003
_LARGE = SpanSettings(encoder_rate=7e-5, batch_size=16, steps=200)  # as many epochs as `balanced`


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The pretrained models to start from, by hub name or folder, and how to train them.

    Attributes:
        encoder: The span scorer's.
        depth: The share of its layers that are kept.
        settings: Its hyperparameters.
        teachers: The frozen models that find new names for it to learn.
        is_distilled: Whether a small student takes the scorer's place.
        highest_threshold: Of the model that tags, however cautious the teachers are.
    """

    encoder: str
    depth: float = 1
    settings: SpanSettings
    teachers: Teachers
    is_distilled: bool = False
    highest_threshold: float = 1


def choose_recipe(
    preset: Preset, encoder: str | None, *, is_english: bool, progress: Progress
) -> Recipe:
    """Choose the models for a preset and a language.

    Args:
        preset: The trade of speed for accuracy.
        encoder: In place of the scorer's. It is then the only teacher too.
        is_english: If not, the models that read only English are left out.
        progress: Is told of that.
    """
    is_best = preset is Preset.BEST
    if not is_english:
        encoder = encoder or encoders.MULTILINGUAL_ENCODER
        progress.note(f"The text is not all English, so the encoder is {encoder}.")
    second = encoders.LARGE_ENCODER if is_best else None
    english = Teachers(encoders.ENGLISH_ENCODER, NAME_DETECTOR, encoders.LARGE_ENCODER, second)
    return Recipe(
        encoder=encoder or (encoders.LARGE_ENCODER if is_best else encoders.ENGLISH_ENCODER),
        # The default encoder's top layers serve sentence vectors, and add no F1 on the dev files.
        depth=1 if encoder or is_best else 0.5,
        settings=_LARGE if is_best else SpanSettings(),
        teachers=Teachers(encoder) if encoder else english,
        is_distilled=preset is Preset.FAST,
        # A student's labels have passed a threshold already, and a large encoder errs less.
        highest_threshold=1 if preset is Preset.BALANCED else 0.7,
    )
