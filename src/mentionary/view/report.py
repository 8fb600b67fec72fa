"""The three places where documents are shown: a notebook, the page, and a file of its own."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, BinaryIO

from mentionary.analysis.tally import Tally
from mentionary.document import Document
from mentionary.view.columns import Columns
from mentionary.view.counts import counts_data
from mentionary.view.marks import Palette
from mentionary.view.markup import Html, asset, element, policy_hash
from mentionary.view.passages import MarkedText
from mentionary.view.people import people_html

# A browser lays out one page of documents at a time, and can search them all.
_PAGE_DOCUMENTS = 25
_PAGE_CHARACTERS = 60_000  # of HTML
_CONTEXT = 120  # characters on each side of an excerpt
# A report joins these into one script, so each follows its imports, and no two share a name.
_MODULES = (
    "dom.js",
    "mentions.js",
    "groups.js",
    "figures.js",
    "filters.js",
    "counts.js",
    "documents.js",
    "evidence.js",
    "insights.js",
    "viewer.js",
    "report.js",
)
_IMPORT = re.compile(r"^import [^;]*;\n", re.MULTILINE)
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src {style_hash}; script-src {script_hashes}">
<title>Mentionary report</title>
<style>{style}</style>
<script>{charts}</script>
<script type="module">{modules}</script>
<header class="masthead"><h1>Mentionary</h1></header>
<main>
<noscript><p>The counts need JavaScript. Open this file in a browser.</p></noscript>
<div class="mentionary viewer"><div class="documents pane">
"""


@dataclass
class Renderer:
    """Draws documents and their counts in one set of colours."""

    types: Palette = field(default_factory=Palette)
    people: Palette = field(default_factory=Palette)
    columns: Columns = field(default_factory=Columns)

    def article(self, number: int, document: Document) -> Html:
        """A `document` with its title and its people. Its `number` counts from 0."""
        marked = MarkedText(document, self.types, self.people)
        cards = people_html(document, marked.roles, self.people) if marked.roles else ""
        title = _title(number, document)
        text = marked.html()
        groups = self.columns.attributes(document)
        return element("article", "", title, cards, text, data_number=str(number), **groups)

    def stretch(self, document: Document, start: int, end: int) -> Html:
        """The marked text of a `document` from `start` to `end`."""
        return MarkedText(document, self.types, self.people).passage(start, end)

    def excerpt(self, number: int, document: Document, start: int, end: int) -> Html:
        """An article with a marked stretch, between a little unmarked text on either side.

        Args:
            number: The number of the document, from 0.
            document: A tagged document.
            start: The offset of the stretch.
            end: The offset after the stretch.
        """
        before = document.text[max(start - _CONTEXT, 0) : start]
        if start > _CONTEXT:
            before = f"…{before}"
        after = document.text[end : end + _CONTEXT]
        if end + _CONTEXT < len(document.text):
            after = f"{after}…"
        parts = [
            _title(number, document),
            element("p", "context", before, dir="auto"),
            self.stretch(document, start, end),
            element("p", "context", after, dir="auto"),
        ]
        return element("article", "", *parts, data_number=str(number))

    def counts(self, tally: Tally) -> dict[str, Any]:
        """A `tally` as data for the viewer. Draw its documents first, for colours and columns."""
        return counts_data(tally, self.types, self.people) | {"columns": self.columns.data()}


def _title(number: int, document: Document) -> Html:
    return element("h2", "", document.id or f"Document {number + 1:,}")


def pages_html(articles: Iterable[Html]) -> Iterator[str]:
    """Yield pieces of HTML that group `articles` into pages, of which only the first is shown."""
    count = 0
    characters = 0
    yield '<div class="page">\n'
    for article in articles:
        is_full = count == _PAGE_DOCUMENTS or characters + len(article) > _PAGE_CHARACTERS
        if count and is_full:
            count = 0
            characters = 0
            yield '</div><div class="page" hidden="until-found">\n'
        count += 1
        characters += len(article)
        yield article
    yield "</div>\n"


def notebook_html(document: Document) -> Html:
    """A `document` for Jupyter, with its style and no script. Its dollar signs stay text."""
    style = element("style", "", asset("document.css"))
    marked = MarkedText(document, Palette(), Palette()).html()
    return element("div", "mentionary mathjax_ignore tex2jax_ignore", style, marked)


def write_report(
    documents: Iterable[Document], file: BinaryIO, *, trust: Callable[[], str] = lambda: ""
) -> None:
    """Stream one HTML file that needs no other. Memory grows only with the distinct spellings.

    Args:
        documents: Tagged documents.
        file: Gets the report.
        trust: Is called after the last document, and says how far the counts can be trusted.
    """
    renderer = Renderer()
    tally = Tally()

    def articles() -> Iterator[Html]:
        for number, document in enumerate(documents):
            tally.add(document)
            yield renderer.article(number, document)

    file.write(_head())
    file.writelines(piece.encode() for piece in pages_html(articles()))
    data = json.dumps(renderer.counts(tally), ensure_ascii=False)
    counts = element("div", "", data_counts=data, data_trust=trust())
    file.write(f"</div></div>\n{counts}\n</main>\n</html>\n".encode())


@cache
def _head() -> bytes:
    """The report up to its documents, with its style and its scripts in place of their links."""
    style = asset("document.css") + asset("results.css")
    modules = _IMPORT.sub("", "".join(asset(name) for name in _MODULES))
    charts = f"/*\n{asset('vendor/chart.js.LICENSE.md')}*/\n{asset('vendor/chart.umd.min.js')}"
    head = _HEAD.format(
        style=style,
        charts=charts,
        modules=modules,
        style_hash=policy_hash(style),
        script_hashes=f"{policy_hash(charts)} {policy_hash(modules)}",
    )
    return head.encode()
