from mentionary.utils.chunks import chunked


def test_a_chunk_ends_at_its_count_or_its_size():
    chunks = chunked(["a", "b", "c", "dddd", "e", "ffffff", "g"], 3, size=len, full_at=5)
    assert list(chunks) == [["a", "b", "c"], ["dddd", "e"], ["ffffff"], ["g"]]
    assert list(chunked([], 3)) == []


def test_nothing_is_read_ahead():
    stream = iter(range(5))
    assert next(chunked(stream, 2)) == [0, 1]
    assert next(stream) == 2
