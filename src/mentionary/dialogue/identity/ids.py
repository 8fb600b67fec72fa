"""Ids for people who are known only within one conversation.

The "Customer" or "Sam" of one call is not the one of the next. Such a person's id is their name
and their conversation's key, as in "Sam@calls/a.txt#3fa2c1d09b". The key depends on nothing but
the document, so it is the same in every shard, worker and resumed run.
"""

import hashlib
import re

from mentionary.document import Document

_DIGEST_BYTES = 5  # among a million documents with no id, two share a digest about once
_LOCAL_ID = re.compile(rf"[^@]*@(.*#[0-9a-f]{{{2 * _DIGEST_BYTES}}})")
_DELIMITERS = re.compile(r"[|\s]+")  # tables join ids by a bar, and other formats by white space


def conversation_key(document: Document) -> str:
    """The id of a `document`, if it has one, then "#" and a digest of its text and speakers.

    The digest keeps apart documents that have no id, or that have the same one in two files.
    """
    speakers = [turn.speakers for turn in document.turns]
    content = ascii(speakers).encode() + document.text.encode(errors="surrogatepass")
    digest = hashlib.blake2b(content, digest_size=_DIGEST_BYTES).hexdigest()
    return f"{_DELIMITERS.sub('_', document.id or '')}#{digest}"


def local_id(name: str, conversation: str) -> str:
    """The id of someone who has a `name` only in the `conversation` of a key."""
    return f"{name}@{conversation}"


def conversation_of(entity_id: str) -> str | None:
    """The key of the conversation that an `entity_id` belongs to, or None if it is not local."""
    match = _LOCAL_ID.fullmatch(entity_id)
    return match[1] if match else None


def name_in(entity_id: str) -> str:
    """The name with which a local `entity_id` starts."""
    return entity_id.partition("@")[0]


def digest_of(conversation: str) -> str:
    """The part of a `conversation` key that stays the same when its file is moved."""
    return conversation.rpartition("#")[2]
