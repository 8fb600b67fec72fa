import pytest

from mentionary import Document, Mention


@pytest.fixture
def link():
    """Link a given name, which stands at the braces of a text, and return its mention."""

    def link_name(pipeline, name, type="Part", text="{}", **options):
        start = text.index("{}")
        document = Document(
            text.format(name), mentions=[Mention(start, start + len(name), name, type)]
        )
        return pipeline(document, given_mentions=True, **options).mentions[0]

    return link_name


@pytest.fixture
def ids(link):
    return lambda *arguments, **options: [e.id for e in link(*arguments, **options).entities]
