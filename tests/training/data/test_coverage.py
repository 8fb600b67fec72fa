import pytest

from mentionary.training.data.coverage import Coverage


@pytest.mark.parametrize(
    ("chance", "is_thin", "negative_share", "threshold"),
    [(None, False, 1, 0.5), (0.96, False, 1, 0.75), (0.3, True, 0.14, 0.3), (0, True, 0.1, 0.2)],
)
def test_what_follows_from_coverage(chance, is_thin, negative_share, threshold):
    own = Coverage(chance)
    assert (own.is_thin, own.negative_share, own.threshold) == (is_thin, negative_share, threshold)
