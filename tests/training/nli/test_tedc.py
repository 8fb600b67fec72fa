import json
import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoModelForSequenceClassification

import mentionary
from mentionary import Document, Entry, Lexicon, MentionaryError
from mentionary.formats.documents.mnli import read_mnli
from mentionary.preparation.scan import CorpusScan
from mentionary.text.pairs import Claim, pair_inputs, predicate
from mentionary.training.choices import Contrastive
from mentionary.training.core import encoder as encoders
from mentionary.training.core import live, loop
from mentionary.training.data.labels import Label, Sentence
from mentionary.training.nli import tedc
from mentionary.training.nli.model import Entailer
from mentionary.training.nli.objective import PairObjective, PairSettings, draw_negatives
from tests.notes import Notes

LEXICON = Lexicon([Entry("Velmarin", "Drug"), Entry("gout", "Illness")])
FORMS = ["She", "took", "Velmarin", "daily"]
SENTENCE = Sentence(" ".join(FORMS), 4, [Label(2, 3, ("Drug",)), Label(0, 1, ())])


@pytest.fixture
def entailer(nli_encoder):
    entailer = Entailer.start(nli_encoder, LEXICON, dropout=0.2)
    entailer.model.eval()
    return entailer


@pytest.mark.parametrize(
    ("type", "description", "expected"),
    [
        ("Disease", "", "is a disease"),
        ("Adverse_Event", "", "is an adverse event"),
        ("CHEM", "A drug or other chemical.", "is a drug or other chemical"),
        ("Gene", "DNA sequence", "is a DNA sequence"),
    ],
)
def test_predicates(type, description, expected):
    assert predicate(type, description) == expected


def test_a_pair_is_what_the_tokenizer_makes_of_premise_and_hypothesis(entailer, nli_encoder):
    tokenizer = encoders.load_encoder(nli_encoder)[1].backend_tokenizer
    expected = tokenizer.encode("She took Velmarin daily", "Velmarin is a drug")
    inputs = pair_inputs(list(entailer.hypotheses.pairs(FORMS, [Claim(2, 3, "Drug")])))
    assert inputs["tokens"].tolist() == [expected.ids]
    assert inputs["segments"].tolist() == [expected.type_ids]


def test_the_premise_of_an_endless_sentence_is_the_words_around_the_span(entailer):
    forms = ["ward"] * 3000 + ["took"] + ["ward"] * 3000
    [pair] = entailer.hypotheses.pairs(forms, [Claim(3000, 3001, "Drug")])
    assert pair.boundary == 203
    assert pair.tokens[101] == pair.tokens[203] != pair.tokens[100]


@pytest.mark.parametrize("family", ["bert", "roberta", "deberta-v2"])
@pytest.mark.parametrize("label", [0, 2])
def test_the_head_starts_from_the_checkpoints_own_entailment_label(make_encoder, family, label):
    labels = ["neutral", "contradiction"]
    folder = make_encoder(family, labels=[*labels[:label], "entailment", *labels[label:]])
    entailer = Entailer.start(folder, LEXICON, dropout=0.2)
    entailer.model.eval()
    pairs = list(entailer.hypotheses.pairs(FORMS, [Claim(2, 3, "Drug")]))
    tokens, segments = map(torch.as_tensor, pair_inputs(pairs).values())
    original = AutoModelForSequenceClassification.from_pretrained(folder)
    [logits] = original(input_ids=tokens, token_type_ids=segments).logits.tolist()
    expected = logits.pop(label) - sum(logits) / 2
    assert entailer.heads(pairs)[0].item() == pytest.approx(expected, abs=1e-6)
    entailer.model.two_way.bias.data[1] += 1  # near 0.5, an inverted probability would pass too
    [exported] = entailer.exported(pairs)[0].entailment(pairs)
    assert exported == pytest.approx(1 / (1 + math.exp(-expected - 1)), abs=2e-3)


@pytest.mark.parametrize("family", ["bert", "roberta", "distilbert"])
def test_equation_1_reads_a_plain_encoders_first_token(make_encoder, family):
    folder = make_encoder(family)
    entailer = Entailer.start(folder, LEXICON, dropout=0.2)
    pairs = list(entailer.hypotheses.pairs(FORMS, [Claim(2, 3, "Drug")]))
    tokens, segments = map(torch.as_tensor, pair_inputs(pairs).values())
    extra = {} if family == "distilbert" else {"token_type_ids": segments}
    states = AutoModel.from_pretrained(folder)(input_ids=tokens, **extra).last_hidden_state
    torch.testing.assert_close(entailer.model.eval().represent(tokens, segments), states[:, 0])


def test_equation_2(entailer, monkeypatch):
    # With h = (1, 2): Wh + b = (0.5, 2.0), and e^2 / (e^0.5 + e^2) = 0.817574
    model = entailer.model
    monkeypatch.setattr(model, "represent", lambda *_: torch.tensor([[1.0, 2.0]]))
    model.two_way.weight.data = torch.tensor([[0.5, 0.0], [-1.0, 1.0]])
    model.two_way.bias.data = torch.tensor([0.0, 1.0])
    assert model(None, None).item() == pytest.approx(0.817574, abs=1e-6)


@pytest.mark.parametrize(
    ("contrastive", "weight"), [("dynamic", 0.146447), ("fixed", 0.1), ("none", 0)]
)
def test_a_steps_loss_is_equation_5(entailer, monkeypatch, contrastive, weight):
    # Cross-entropy: (0.126928 + 0.313262 + 0.693147) / 3. Contrast: -log(e / (e + 1 + 1)).
    heads = torch.tensor([2.0, -1.0, 0.0]), torch.tensor([1.0, 0.0, 0.0])
    monkeypatch.setattr(Entailer, "heads", lambda *_: heads)
    settings = PairSettings(negatives=2, positives_a_step=1, contrastive=Contrastive(contrastive))
    objective = PairObjective(entailer, [SENTENCE], settings, steps=1)
    rng = np.random.default_rng(0)
    [batch] = objective.batches(rng)
    loss = objective.loss(batch, 0.25, rng)
    assert loss.item() == pytest.approx(0.377779 + weight * 0.551445, abs=1e-5)


def test_micro_batches_add_up_to_the_loss_of_the_step(entailer):
    long = SENTENCE._replace(text=SENTENCE.text + " daily" * 30, size=34)
    objective = PairObjective(entailer, [long] * 8, PairSettings(), steps=1)
    [batch] = objective.batches(np.random.default_rng(0))
    parts = objective.micro_batches(batch)
    assert len(parts) > 1
    rng = np.random.default_rng(0)
    in_parts = sum(objective.loss(part, 0.5, rng).item() for part in parts)
    assert in_parts == pytest.approx(objective.loss(batch, 0.5, np.random.default_rng(0)).item())


def test_negatives_are_distinct_and_never_labelled():
    settings, positive = PairSettings(negatives=99), Claim(2, 3, "Drug")
    rng = np.random.default_rng(0)
    negatives = draw_negatives(SENTENCE, ["Drug", "Illness"], settings, rng)
    assert len(set(negatives)) == len(negatives)
    assert {Claim(2, 3, "Illness"), Claim(1, 3, "Drug"), Claim(3, 4, "Drug")} < set(negatives)
    assert not {positive, Claim(0, 1, "Drug"), Claim(0, 1, "Illness")} & set(negatives)


def test_gradients_are_clipped_and_the_rate_warms_up(entailer):
    entailer.model.two_way.weight.data *= 1000  # for gradients far above the limit
    settings = PairSettings(learning_rate=1e-5, warm_up=0.06, max_gradient_norm=1)
    objective = PairObjective(entailer, [SENTENCE], settings, steps=20)
    norms, rates = [], []

    def record(optimizer, *_):
        gradients = [p.grad for p in entailer.model.parameters() if p.grad is not None]
        norms.append(torch.nn.utils.get_total_norm(gradients).item())
        rates.append(optimizer.param_groups[0]["lr"])

    objective.optimizer.register_step_pre_hook(record)
    loop.fit(objective, loop.Run(), task="", fingerprint="", epochs=1)
    assert max(norms) == pytest.approx(1, abs=1e-4)
    assert [rates[step] / 1e-5 for step in (0, 1, 2, 19)] == pytest.approx(
        [0.01, 0.05 / 0.06 + 0.01, 0.9, 0.05]
    )


def test_each_epoch_reads_each_positive_once_in_steps_of_like_length(entailer):
    sentences = [SENTENCE, SENTENCE._replace(text=SENTENCE.text + " daily" * 30, size=34)] * 8
    objective = PairObjective(entailer, sentences, PairSettings(positives_a_step=4), steps=9)
    batches = objective.batches(np.random.default_rng(0))
    for epoch in (batches[:4], batches[4:8]):
        assert sorted(index for batch in epoch for index, _ in batch) == list(range(16))
    assert batches[:4] != batches[4:8]
    assert [len({index % 2 for index, _ in batch}) for batch in batches] == [1] * 9


# "cpu:0" is not "cpu", so it takes the branches of a GPU.
@pytest.mark.parametrize(
    ("seed", "device", "precision"), [(0, "cpu", torch.float32), (1, "cpu:0", torch.bfloat16)]
)
def test_it_learns_a_name_that_the_list_lacks(
    drugs, notes, nli_encoder, tmp_path, monkeypatch, seed, device, precision
):
    for module in (encoders, live):
        monkeypatch.setattr(module, "mixed_precision", lambda _: precision)
    # Negatives come only from sentences with a match. The encoder starts from noise, so it would
    # know nothing of "ward" and "quiet", and score them by chance, if none of those had them.
    frames = ["The ward was quiet today after {}.", "After {} the ward was quiet."]
    texts = notes + [frame.format(entry.name) for entry in drugs for frame in frames]
    run = loop.Run(seed=seed, device=device)
    scan = CorpusScan.take(drugs, map(Document, texts), run.progress, budget=10_000, seed=run.seed)
    settings = PairSettings(learning_rate=3e-3, max_width=2, positives_a_step=3)
    finder, _ = tedc.train_tedc(
        scan, tedc.Plan(encoder=nli_encoder, settings=settings, steps=300), run
    )
    model = replace(mentionary.lookup(drugs).model, finder=finder)
    mentionary.Pipeline(model).save(tmp_path / "model")
    texts = ["", "The ward was quiet today. She took quorazine daily."]
    empty, tagged = mentionary.load(tmp_path / "model").pipe(texts)
    assert empty.mentions == []
    assert [(m.start, m.text, m.source) for m in tagged.mentions] == [(35, "quorazine", "model")]


def test_a_time_budget_resumes_with_the_same_steps(nli_encoder, tmp_path, monkeypatch):
    def train(seconds_a_step, **options):
        seconds_a_positive = seconds_a_step / PairSettings.positives_a_step
        monkeypatch.setattr(tedc, "seconds_a_step", lambda *_: seconds_a_positive)
        options |= {"method": "tedc", "encoder": nli_encoder, "minutes": 1}
        return mentionary.train(
            LEXICON, [SENTENCE.text] * 20, **options
        ).model.finder.nli.graph.model

    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    with pytest.raises(KeyboardInterrupt):
        train(10, checkpoints=tmp_path, progress=Notes(stop_at=("Fine-tuning", 4)))
    progress = Notes()
    assert train(1, checkpoints=tmp_path, progress=progress) == train(10)
    assert any("for 6 steps" in note for note in progress.said)
    assert any("should take" in note for note in progress.said)
    assert any("resuming at step 3" in note for note in progress.said)


@pytest.mark.parametrize(("options", "steps"), [({}, 6), ({"epochs": 1}, 2)])
def test_by_default_a_plain_encoder_trains_for_three_epochs(
    encoder, monkeypatch, caplog, options, steps
):
    monkeypatch.setattr(tedc, "PAPER_ENCODER", encoder)
    monkeypatch.setattr(tedc, "seconds_a_step", lambda *_: 3600 / PairSettings.positives_a_step)
    texts = [SENTENCE.text] * (PairSettings.positives_a_step + 1)
    progress = Notes()
    mentionary.train(LEXICON, texts, method="tedc", progress=progress, **options)
    assert f"Fine-tuning for {steps} steps, at 2 an epoch." in progress.said
    assert f"should take about {steps} hours" in caplog.text
    assert encoders.NLI_ENCODER in caplog.text


@pytest.mark.parametrize(("budget", "positives"), [(None, 100), (80, 10)])
def test_it_reads_the_whole_text_unless_given_a_budget(encoder, monkeypatch, budget, positives):
    monkeypatch.setattr("mentionary.training.api.DEFAULT_BUDGET", 40)
    texts = [SENTENCE.text] * 100
    progress = Notes(stop_at=("Fine-tuning", 1))
    with pytest.raises(KeyboardInterrupt):
        mentionary.train(
            LEXICON, texts, method="tedc", encoder=encoder, budget=budget, progress=progress
        )
    steps_an_epoch = math.ceil(positives / PairSettings.positives_a_step)
    assert any(f"at {steps_an_epoch} an epoch" in note for note in progress.said)


def test_the_first_phase_runs_if_its_file_is_given(encoder, write):
    def train(**options):
        options |= {"method": "tedc", "encoder": encoder, "steps": 1}
        return mentionary.train(LEXICON, [SENTENCE.text], **options).model.finder.nli.graph.model

    pair = {"sentence1": "She went home.", "sentence2": "She went.", "gold_label": "entailment"}
    path = write("mnli.jsonl", f"{json.dumps(pair)}\n" * 40)
    progress = Notes()
    assert train(mnli=path, progress=progress) != train()
    assert any("Pre-training on 40 pairs" in note for note in progress.said)


@pytest.mark.parametrize(
    "content",
    [
        'gold_label\tsentence1\tsentence2\r\nentailment\t"a\tb\r\n-\tc\td\r\nneutral\te\tf\r\n',
        '"premise"\t"hypothesis"\t"label"\n"""a"\t"b"\t0\n"e"\t"f"\t1\n',
        '{"premise": "\\"a", "hypothesis": "b", "label": 0}\n\n'
        '{"premise": "e", "hypothesis": "f", "label": 2}',
    ],
)
def test_mnli_files(write, content):
    assert read_mnli(write("mnli.txt", content)) == [('"a', "b", True), ("e", "f", False)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\tb\n1\t2\n", "line 2: expected the fields"),
        ('{"premise": "a", "hypothesis": "b", "label": "yes"}', "line 1: the label 'yes'"),
        ("premise\tlabel\thypothesis\na\t0\tb\tc\n", "line 2: the row has more cells"),
        ('{"premise": "a", "hypothesis": "b", "label": 0}\n7', "line 2: expected the fields"),
        ('{"premise": ', "line 1: not JSON"),
        ("", "no labelled pairs"),
    ],
)
def test_bad_mnli_files(write, content, message):
    with pytest.raises(MentionaryError, match=message):
        read_mnli(write("mnli.txt", content))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"steps": 5}, "need the method tedc"),
        ({"epochs": 2}, "need the method tedc"),
        ({"method": "tedc", "epochs": 0}, "1 or more"),
        ({"method": "tedc", "epochs": 2, "steps": 5}, "either"),
        ({"method": "tedc", "preset": "best"}, "no preset"),
        ({"method": "tedc", "minutes": 0}, "above 0"),
    ],
)
def test_options_that_do_not_go_together(drugs, notes, options, message):
    with pytest.raises(MentionaryError, match=message):
        mentionary.train(drugs, notes, **options)
