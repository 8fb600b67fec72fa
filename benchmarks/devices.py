"""How far tagging on a GPU agrees with tagging on the CPU, on abstracts of BC5CDR's dev set.

With `--device cpu`, the GPU's float16 graphs and large batches run on the CPU, which checks all but
CUDA itself.
"""

from collections.abc import Iterable

import mentionary
from benchmarks.common import arguments, print_table
from benchmarks.recognition import gold_file
from benchmarks.speed import add_model_flag, model_of
from mentionary import Document
from mentionary.utils import devices


def scores(documents: Iterable[Document]) -> dict[tuple, float]:
    """The score of each mention, by its place, type, assertion and links."""
    found = {}
    for number, document in enumerate(documents):
        for mention in document.mentions:
            ids = tuple(entity.id for entity in mention.entities)
            key = (number, mention.start, mention.end, mention.type, mention.assertion, ids)
            found[key] = mention.score
    return found


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--presets", nargs="+", default=["instant", "fast"])
    parser.add_argument("--abstracts", type=int, default=50)
    add_model_flag(parser)
    options = parser.parse_args()
    if options.device == devices.CPU:
        devices.CUDA_PROVIDER = devices.CPU_PROVIDER
    abstracts = gold_file("bc5cdr", options.data, "dev")[: options.abstracts]

    rows = []
    for preset in options.presets:
        pipeline = mentionary.load(model_of(preset, options))
        on_cpu = scores(pipeline.pipe(abstracts))
        on_gpu = scores(pipeline.with_device(devices.CUDA).pipe(abstracts))
        shared = on_cpu.keys() & on_gpu.keys()
        agreement = len(shared) / len(on_cpu.keys() | on_gpu.keys())
        difference = max(abs(on_cpu[key] - on_gpu[key]) for key in shared)
        rows.append([preset, len(on_cpu), len(on_gpu), f"{agreement:.1%}", f"{difference:.3f}"])
    print_table(
        ["", "Mentions in int8", "In float16", "The same", "Largest score difference"], rows
    )


if __name__ == "__main__":
    main()
