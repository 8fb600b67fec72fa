"""medspaCy's ConText with its default rules, on records from standard input to standard output.

It needs only medspaCy, whose spaCy is older than this project's, so run it in a venv of its own.
"""

import json
import sys

import medspacy
from loguru import logger


def assertion(span) -> str:
    if span._.is_negated:
        return "negated"
    if span._.is_uncertain or span._.is_hypothetical:
        return "possible"
    return "present"


def main() -> None:
    logger.disable("PyRuSH")
    nlp = medspacy.load(medspacy_enable=["medspacy_tokenizer", "medspacy_pyrush"])
    context = nlp.create_pipe("medspacy_context")
    for line in sys.stdin:
        record = json.loads(line)
        for mention in record["mentions"]:  # one at a time, since spaCy's entities may not overlap
            doc = nlp(record["text"])
            span = doc.char_span(mention["start"], mention["end"], "Thing", alignment_mode="expand")
            doc.ents = [span]
            mention["assertion"] = assertion(context(doc).ents[0])
        print(json.dumps(record))


if __name__ == "__main__":
    main()
