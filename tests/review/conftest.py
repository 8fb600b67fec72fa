from tests.commands import invoke  # noqa: F401
