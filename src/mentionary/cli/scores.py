"""The scores of `evaluate` as tables on the terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.table import Table

from mentionary.cli.console import plain

Scores = Mapping[str, Any]

_FINDING_COLUMNS = ("precision", "recall", "f1", "gold", "predicted")
_LINKING_COLUMNS = ("accuracy", "macro_f1", "mentions")
_CALIBRATION_COLUMNS = ("precision", "mean_score", "calibration_error", "links")
_SUBSET_TITLES = {"unlisted": "Not in the lexicon", "unseen": "Not in the training text"}


def print_report(report: Scores) -> None:
    """Print a table for each part of a report.

    Args:
        report: What `evaluation.report.build_report` gave.
    """
    _print_finding(report)
    for name, scores in report.get("linking", {}).items():
        _print_linking(name, scores)
    if "with_nil" in report:
        _print_linking_with_nil(report["with_nil"])
        _print_calibration(report["with_nil"]["by_match"])
    if "assertions" in report:
        _print_assertions(report["assertions"])


def _print_finding(report: Scores) -> None:
    finding = report["finding"]
    rows = {"All": finding["overall"]}
    for type, scores in finding["by_type"].items():
        rows[f"  {type}"] = scores
    for subset, title in _SUBSET_TITLES.items():
        if subset in finding:
            rows[title] = finding[subset]
    if "end_to_end" in report:
        rows["End to end, with the ids"] = report["end_to_end"]
    if "with_nil" in report:
        rows["End to end, with NIL"] = report["with_nil"]["end_to_end"]
    _print_table("Finding", _FINDING_COLUMNS, rows)


def _print_linking(name: str, scores: Scores) -> None:
    rows = {"All": scores}
    for kind, of_kind in scores["by_kind"].items():
        rows[f"  {kind}"] = of_kind
    for frequency, of_frequency in scores.get("by_frequency", {}).items():
        rows[f"  {frequency} in training"] = of_frequency
    if "against" in scores:
        rows["The other system"] = scores["against"]
        p_values = scores["p_values"]
        rows["  p of the difference"] = {column: f"{p_values[column]:.4f}" for column in p_values}
    _print_table(f"Linking, {name.replace('_', ' ')}", _LINKING_COLUMNS, rows)


def _print_linking_with_nil(scores: Scores) -> None:
    rows = {
        "All mentions": {"right": scores["accuracy"], "of": scores["mentions"]},
        "  with an entry": {"right": scores["listed_accuracy"], "of": scores["listed_mentions"]},
        "  with none (NIL)": {"right": scores["nil_accuracy"], "of": scores["nil_mentions"]},
        "Links that were made": {"right": scores["link_precision"], "of": scores["links"]},
    }
    _print_table("Linking, with NIL", ("right", "of"), rows)


def _print_calibration(by_match: Scores) -> None:
    rows = {}
    for match, of_match in by_match.items():
        rows[match] = of_match
        for score_range, of_range in of_match["by_score"].items():
            rows[f"  {match}, score {score_range}"] = of_range
    _print_table("Links by match", _CALIBRATION_COLUMNS, rows)


def _print_assertions(scores: Scores) -> None:
    rows = {"Macro average": {"f1": scores["macro_f1"], "gold": scores["mentions"]}}
    for name, of_class in scores["by_class"].items():
        rows[f"  {name}"] = of_class
    if scores["not_found"]:
        rows["Not found, so wrong"] = {"gold": scores["not_found"]}
    if scores["not_judged"]:
        rows["Not judged, so present"] = {"gold": scores["not_judged"]}
    _print_table("Assertions", _FINDING_COLUMNS, rows)


def _print_table(title: str, columns: Sequence[str], rows: Mapping[str, Scores]) -> None:
    table = Table(title)
    for column in columns:
        table.add_column(column.replace("_", "-").replace("f1", "F1"), justify="right")
    for name, scores in rows.items():
        cells = [_cell(scores.get(column, "")) for column in columns]
        table.add_row(plain(name), *cells)
    Console().print(table)


def _cell(value: object) -> str:
    return f"{value:.2f}" if isinstance(value, float) else str(value)
