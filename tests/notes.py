from mentionary.utils.progress import Progress


class Notes(Progress):
    """Keeps what training says, and interrupts it at a task and step."""

    def __init__(self, stop_at=None):
        self.said, self.stop_at = [], stop_at

    def note(self, message):
        self.said.append(message)

    def advance(self, task, done, total=None):
        if (task, done) == self.stop_at:
            raise KeyboardInterrupt
