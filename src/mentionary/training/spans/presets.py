"""What each preset trains."""

from dataclasses import dataclass

from mentionary.training.choices import Preset
from mentionary.training.core import encoder as encoders
from mentionary.training.spans.objective import SpanSettings
from mentionary.utils.progress import Progress

_LARGE_ENCODER_RATE = 5e-5


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The pretrained models to start from, by hub name or folder, and the scorer's settings."""

    encoder: str
    settings: SpanSettings
    adviser: str | None = None
    judge: str | None = None
    is_distilled: bool = False


def choose_recipe(
    preset: Preset, encoder: str | None, *, is_english: bool, progress: Progress
) -> Recipe:
    """`encoder` takes the place of the scorer's. The adviser and the judge read only English."""
    is_best, is_fast = preset is Preset.BEST, preset is Preset.FAST
    settings = SpanSettings(encoder_rate=_LARGE_ENCODER_RATE) if is_best else SpanSettings()
    if not is_english:
        encoder = encoder or encoders.MULTILINGUAL_ENCODER
        lack = ", and there is no judge" if is_best else ""
        progress.note(f"The text is not all English, so the encoder is {encoder}{lack}.")
        return Recipe(encoder=encoder, settings=settings, is_distilled=is_fast)
    return Recipe(
        encoder=encoder or (encoders.LARGE_ENCODER if is_best else encoders.ENGLISH_ENCODER),
        settings=settings,
        adviser=None if encoder else encoders.LARGE_ENCODER,
        judge=encoders.NLI_ENCODER if is_best else None,
        is_distilled=is_fast,
    )
