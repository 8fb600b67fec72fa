"""The three places where documents are shown: a notebook, the page, and a file of its own."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

from mentionary.document import Document
from mentionary.view.counts import Counts
from mentionary.view.marks import Palette
from mentionary.view.markup import Html, asset, element, policy_hash
from mentionary.view.passages import MarkedText
from mentionary.view.people import people_html

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src {}; script-src {}">
<title>Mentionary report</title>
<style>{}</style>
<script type="module">{}</script>
<header class="masthead"><h1>Mentionary</h1><a href="#counts">Entities</a></header>
<main>
"""


def notebook_html(document: Document) -> Html:
    """One document, with its own style and no script. Dollar signs in it are not mathematics."""
    types = Palette(sorted({mention.type for mention in document.mentions}))
    style = element("style", "", asset("document.css"))
    marked = MarkedText(document, types, Palette()).html()
    return element("div", "mentionary mathjax_ignore tex2jax_ignore", style, marked)


def results_html(documents: Iterable[Document], types: Palette) -> Iterator[str]:
    """The documents as they come, and then the counts, which the layout puts beside them."""
    counts, people = Counts(), Palette()
    yield '<div class="mentionary results"><div class="documents">\n'
    for document in documents:
        counts.add(document)
        marked = MarkedText(document, types, people)
        title = element("h2", "", document.id) if document.id else ""
        cards = people_html(document, marked.roles, people) if marked.roles else ""
        yield element("article", "", title, cards, marked.html()) + "\n"
    yield f"</div>{counts.html(types, people)}</div>\n"


def write_report(documents: Iterable[Document], file: BinaryIO) -> None:
    """Stream one HTML file that needs no other. Memory grows only with the distinct names."""
    style, script = asset("document.css") + asset("results.css"), asset("pointing.js")
    file.write(_HEAD.format(policy_hash(style), policy_hash(script), style, script).encode())
    file.writelines(part.encode() for part in results_html(documents, Palette()))
    file.write(b"</main>\n</html>\n")
