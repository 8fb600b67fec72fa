import pytest

from mentionary.text.abbreviations import find_definitions


def definitions(text):
    return {short: text[d.start : d.end] for short, d in find_definitions(text).items()}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Check the rotary valve seal (RVS) first.", {"RVS": "rotary valve seal"}),
        ("Check the RVS (rotary valve seal) first.", {"RVS": "rotary valve seal"}),
        ("Raise the pump pressure (PP).", {"PP": "pump pressure"}),
        ("We gave cyclosporine A (CsA; 5 mg).", {"CsA": "cyclosporine A"}),
        ("It fails at low rates (Larsen et al., 2011).", {}),
        ("It lasts as long as reason (Larsen, 2011).", {}),
        ("The pressure fell (P < 0.05).", {}),
        ("Stop the pump. Pressure (PP) fell.", {}),
    ],
)
def test_definitions(text, expected):
    assert definitions(text) == expected
