from mentionary.formats.base.lines import open_lines
from mentionary.formats.base.notes import Notes, Summary
from mentionary.formats.base.options import ReadOptions


def test_many_files_of_a_kind_make_one_note_and_few_warnings(write):
    paths = [write(f"{number}.txt", "text") for number in range(8)]
    notes = Notes()
    with Summary(notes) as summary:
        for number, path in enumerate(paths):
            with open_lines(path, ReadOptions(summary=summary)) as lines:
                lines.kind = "transcript" if number else "text"
                lines.found.count("turn", 2)
                lines.found.name("speaker", ["Ines", f"S{number % 2}"])
                lines.found.skip("row| with no text")
                lines.found.remark("labels end in a colon")
                lines.warn_once("odd.", 2)
                lines.warn_once("odd.", 3)
    assert notes.notes[1:] == [
        f"{paths[1]} and 6 more files, as transcript: 14 turns, 3 speakers (Ines, S1, S0); "
        "labels end in a colon; left out 7 rows with no text."
    ]
    assert notes.warnings == [
        *(f"{path}, line 2: odd." for path in paths[:3]),
        f"5 more warnings, such as {paths[3]}, line 2: odd.",
    ]
