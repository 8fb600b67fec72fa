"""What a caller may say about how files are read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from mentionary.errors import MentionaryError
from mentionary.formats.base.notes import Summary
from mentionary.utils.arguments import ArgumentError

OnError = Callable[[MentionaryError], object]


class ChoiceError(ArgumentError):
    """A file cannot be read until the caller makes a choice, as among a workbook's sheets.

    Args:
        message: What must be chosen, and how.
        option: The argument of `read_documents` that makes the choice.
        choices: The values that the argument may take.
    """

    def __init__(self, message: str, option: str = "", choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.option = option
        self.choices = choices


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """The options that every reader gets.

    Attributes:
        encoding: The encoding of files that are not Unicode, in place of Windows-1252.
        sheet: The sheet of a workbook to read.
        text_columns: The columns or fields that hold the text, in place of "text".
        id_column: The column or field that holds the id, in place of "id".
        speaker_column: The column that says who speaks.
        conversation_column: The column that groups rows into conversations.
        dialogue: Whether conversations are expected.
        on_error: Called with the error of each malformed record, which is then skipped.
        summary: Gathers the notes and warnings of all files.

    Raises:
        MentionaryError: If `encoding` is not the name of an encoding.
    """

    encoding: str | None = None
    sheet: str | None = None
    text_columns: Sequence[str] = ()
    id_column: str | None = None
    speaker_column: str | None = None
    conversation_column: str | None = None
    dialogue: bool = False
    on_error: OnError | None = None
    summary: Summary = field(default_factory=Summary, compare=False)

    def __post_init__(self) -> None:
        try:  # `codecs.lookup` would also accept codecs that are no text encodings, such as rot13
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise MentionaryError(
                f"{self.encoding!r} is no encoding. Use a name such as cp1250, gbk or mac-roman."
            ) from None

    def reject(self, error: MentionaryError) -> None:
        """Raise the `error` of a bad record, or hand it to `on_error` and go on."""
        if self.on_error is None:
            raise error
        self.on_error(error)
