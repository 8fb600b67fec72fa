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
    rows = []
    for name, value in facts.items():
        rows.append(f"| {name.replace('_', ' ')} | {_cell(value)} |")
    table = "\n".join(rows)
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

Once this folder is on the Hugging Face hub, `--model hf:OWNER/NAME` loads it from there. Before
you publish it, note what it holds of your data: the list, the names in any labels, and vectors and
word counts from the training text, with the speakers' names if it is a dialogue model. It holds no
sentence of that text.

| | |
|---|---|
{table}
"""


def _cell(value: object) -> str:
    """A value as the cell of a Markdown table, in which no mark of the user's acts."""
    if isinstance(value, int):
        return f"{value:,}"
    escaped = str(value).replace("`", "'").replace("|", "\\|")
    one_line = " ".join(escaped.split())
    return f"`{one_line or 'none'}`"
