"""PubMed's XML, as its downloads and E-utilities give it."""

from xml.etree.ElementTree import Element

from mentionary.document import Document
from mentionary.errors import MentionaryError
from mentionary.formats.base.xml_records import all_text

ROOT = "PubmedArticleSet"
_TITLES = ("*/Article/ArticleTitle", "*/ArticleTitle", "*/Book/BookTitle")
_SECTIONS = ("*/Article/Abstract/AbstractText", "*/Abstract/AbstractText")
_FACTS = {
    "journal": "*/Article/Journal/Title",
    "year": "*//PubDate/Year",
    "doi": "*/ArticleIdList/ArticleId[@IdType='doi']",
}


def from_article(article: Element) -> Document | None:
    """Read an article: its title and its abstract's sections, joined by spaces as in PubTator.

    Returns:
        The document, with the PMID as its id, or None if the element is no article.

    Raises:
        MentionaryError: It has no PMID.
    """
    if article.tag not in ("PubmedArticle", "PubmedBookArticle"):
        return None
    if not (pmid := _line(article.find("*/PMID"))):
        raise MentionaryError("the article has no <PMID>. Export it again.")
    title = next(filter(None, (_line(article.find(path)) for path in _TITLES)), "")
    sections = [_section(section) for path in _SECTIONS for section in article.iterfind(path)]
    facts = {name: fact for name, path in _FACTS.items() if (fact := _line(article.find(path)))}
    text = " ".join([title, *filter(None, sections)])
    return Document(text, id=pmid, meta={"title_end": len(title), **facts})


def _section(section: Element) -> str:
    label = section.get("Label", "UNLABELLED")
    return _line(section) if label == "UNLABELLED" else f"{label}: {_line(section)}"


def _line(element: Element | None) -> str:
    return " ".join(all_text(element).split())
