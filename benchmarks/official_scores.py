"""Check that `evaluate` gives every figure of SemEval-2018 Task 4's four official reports."""

import re
from dataclasses import replace
from typing import Any

import mentionary
from benchmarks.common import arguments, evaluate, print_table, semeval_cast
from benchmarks.semeval import MAIN_ENTITIES
from mentionary import Entity, Lexicon
from mentionary.evaluation.linking import OTHER
from mentionary.formats.documents.records import to_line


def official_lines(report: dict[str, Any], cast: Lexicon) -> list[str]:
    """Our report in the official scorer's words, without its white space."""
    lines = []
    for own in report.values():
        lines.append(f"LabelAccuracy:{own['accuracy']:.2f}({own['right']}/{own['mentions']})")
        lines.append(f"AverageMacroF1:{own['macro_f1']:.2f}")
        for entity, s in own["by_entity"].items():
            name = "##OTHERS##" if entity == OTHER else cast.get(entity).name.replace(" ", "")
            lines.append(
                f"{name}:P={s['precision']:.2f}({s['right']}/{s['predicted']}),"
                f"R={s['recall']:.2f}({s['right']}/{s['gold']}),F1={s['f1']:.2f}"
            )
    return lines


def main() -> None:
    options = arguments(__doc__).parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    data, tagged = options.data / "semeval2018", options.work / "tagged.jsonl"
    scenes = list(mentionary.read_documents(data / "test.conll"))
    classes = ["--entities", data / "scored_entities.txt", "--main-entities", MAIN_ENTITIES]
    rows = []
    for official in sorted((data / "official_runs").glob("*.eval")):
        answers = (Entity(key, key) for key in official.with_suffix(".out").read_text().split())
        with tagged.open("wb") as file:
            for scene in scenes:
                mentions = [
                    replace(mention, entities=[next(answers)]) for mention in scene.mentions
                ]
                file.write(to_line(replace(scene, mentions=mentions)))
        report = evaluate(data / "test.conll", tagged, *classes)["linking"]
        theirs = [
            re.sub(r"\s", "", line) for line in official.read_text().splitlines() if ":" in line
        ]
        ours = official_lines(report, semeval_cast(options.data))
        rows.append([official.stem, len(theirs), len(set(theirs) ^ set(ours))])
    print_table(["Official report", "Lines", "Lines that differ"], rows)
    if any(differing for *_, differing in rows):
        raise SystemExit(1)


if __name__ == "__main__":
    main()
