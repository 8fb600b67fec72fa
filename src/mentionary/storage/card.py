"""The model card that each saved model carries."""

from collections.abc import Mapping
from typing import Any

from mentionary.lexicon import Lexicon


def model_card(lexicon: Lexicon, training: Mapping[str, Any]) -> str:
    """Write the Markdown that says what a model is and how to use it.

    Args:
        lexicon: The model's list, of which the card gives only the size and the types.
        training: Facts by name, for a table. They quote none of the training text.
    """
    facts = {"entries": len(lexicon), "types": ", ".join(lexicon.types), **training}
    rows = "\n".join(f"| {name.replace('_', ' ')} | {_cell(facts[name])} |" for name in facts)
    return f"""\
---
library_name: mentionary
---

# A Mentionary model

It finds mentions in text and links them to the entries of `lexicon.tsv`. You may edit that
table: a name added there is found and linked without training again.

```
mentionary tag TEXT... --model THIS_FOLDER
```

Once this folder is on the Hugging Face hub, `--model hf:OWNER/NAME` loads it from there.

| | |
|---|---|
{rows}
"""


def _cell(value: object) -> str:
    if isinstance(value, int):
        return f"{value:,}"
    return "`{}`".format(
        " ".join(str(value).replace("`", "'").replace("|", "\\|").split()) or "none"
    )
