import json

from mentionary.formats.lexicon.files import lexicon_lines


def test_train_tag_and_evaluate(command, write, drugs, notes, encoder, tmp_path):
    write("drugs.tsv", "".join(lexicon_lines(drugs)))
    write("notes.txt", "\n".join(notes))
    write("gold.conll", "She O\ntook O\nquorazine B-Medicine\ndaily O\n. O\n")
    train = ["train", "notes.txt", "--lexicon", "drugs.tsv", "--out", "model", "--encoder", encoder]
    said = command(*train).stderr
    assert "Matched 62 of 62 entries" in said
    assert "Saved: model" in said
    assert not (tmp_path / "model.checkpoints").exists()
    assert "already holds a model" in command(*train).stderr

    assert command("tag", "gold.conll", "--model", "model", "--out", "tagged.jsonl").stdout == ""
    evaluate = ["evaluate", "gold.conll", "tagged.jsonl", "--map-type", "Medicine=Drug"]
    report = json.loads(command(*evaluate, "--lexicon", "drugs.tsv", "--json").stdout)
    assert report["finding"]["unlisted"]["f1"] == 100
    assert "100.00" in command(*evaluate).stdout


def test_audit_lists_names_with_counts_reasons_and_examples(command, write):
    write("list.csv", "name,type\nVelmarin,Drug\n1,Drug\n")
    write("notes.txt", "She took [bold]Velmarin on ward 1, and Velmarin at home.")
    arguments = ("audit", "notes.txt", "--lexicon", "list.csv")
    names = json.loads(command(*arguments, "--json").stdout)["names"]
    assert [(n["name"], n["count"], n["distrusted"]) for n in names] == [
        ("Velmarin", 2, None),
        ("1", 1, "too short"),
    ]
    assert "[bold]Velmarin" in command(*arguments).stdout
