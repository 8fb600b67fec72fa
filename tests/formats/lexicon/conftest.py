import pytest

from mentionary import read_lexicon
from mentionary.formats.base.notes import Notes


@pytest.fixture
def told():
    return Notes()


@pytest.fixture
def entries(write, told):
    """Read one file as a lexicon. What the reader says is kept in `told`."""

    def read(name, content, **options):
        return list(read_lexicon(write(name, content), progress=told, **options))

    return read
