"""The one exception that users are meant to see."""


class MentionaryError(Exception):
    """A problem that the user can fix. The message says where it is and what to do."""

    def for_command(self) -> str:
        """The message for a user of the command, who has flags in place of arguments."""
        return str(self)
