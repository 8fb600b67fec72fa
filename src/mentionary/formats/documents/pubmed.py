"""PubMed's XML, as its downloads and E-utilities give it."""

from xml.etree.ElementTree import Element

from mentionary.document import Document
from mentionary.errors import MentionaryError
from mentionary.formats.base.xml_records import all_text

ROOT = "PubmedArticleSet"
# Articles, chapters and books keep these in different places.
_TITLE_PATHS = ("*/Article/ArticleTitle", "*/ArticleTitle", "*/Book/BookTitle")
_SECTION_PATHS = ("*/Article/Abstract/AbstractText", "*/Abstract/AbstractText")
_META_PATHS = {
    "journal": "*/Article/Journal/Title",
    "year": "*//PubDate/Year",
    "doi": "*/ArticleIdList/ArticleId[@IdType='doi']",
}


def from_article(article: Element) -> Document | None:
    """Read an article: its title and its abstract's sections, joined by spaces as in PubTator.

    Args:
        article: A child of the `<PubmedArticleSet>`.

    Returns:
        The document, with the PMID as its id, or None if the element is no article.

    Raises:
        MentionaryError: If it has no PMID.
    """
    if article.tag not in ("PubmedArticle", "PubmedBookArticle"):
        return None
    pmid = _one_line(article.find("*/PMID"))
    if not pmid:
        raise MentionaryError("the article has no <PMID>. Export it again.")

    title = _title(article)
    passages = [title]
    for path in _SECTION_PATHS:
        passages += filter(None, map(_section_text, article.iterfind(path)))

    meta: dict[str, object] = {"title_end": len(title)}
    for name, path in _META_PATHS.items():
        value = _one_line(article.find(path))
        if value:
            meta[name] = value
    return Document(" ".join(passages), id=pmid, meta=meta)


def _title(article: Element) -> str:
    for path in _TITLE_PATHS:
        title = _one_line(article.find(path))
        if title:
            return title
    return ""


def _section_text(section: Element) -> str:
    label = section.get("Label", "UNLABELLED")
    text = _one_line(section)
    return text if label == "UNLABELLED" else f"{label}: {text}"


def _one_line(element: Element | None) -> str:
    return " ".join(all_text(element).split())
