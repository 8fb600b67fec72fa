"""The path that a GPU takes, with the CPU's provider standing in for CUDA's."""

import pickle
from pathlib import Path

import onnx
import onnxruntime
import pytest

import mentionary
from mentionary import MentionaryError
from mentionary.assertion.classifier import shipped_graph
from mentionary.utils import devices
from mentionary.utils.dequantise import with_float16_products
from mentionary.utils.onnx import on_all_cores

FIXTURES = Path(__file__).parents[1] / "fixtures"
TEXTS = ["She took quorazine daily. We stopped Velmarin today.", "She took no Velmarin."]


@pytest.fixture
def gpu_models(monkeypatch):
    """The models that sessions are started with for the GPU."""
    started = []

    def start(model):
        started.append(model)
        return devices.cuda_session(model)

    monkeypatch.setattr(devices, "CUDA_PROVIDER", devices.CPU_PROVIDER)
    monkeypatch.setattr("mentionary.utils.onnx.cuda_session", start)
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    return started


@pytest.fixture
def no_gpu(monkeypatch):
    monkeypatch.setattr(devices, "CUDA_PROVIDER", "MissingExecutionProvider")


def mentions(documents):
    return [mention for document in documents for mention in document.mentions]


def decisions(found):
    return [(m.text, m.type, m.assertion, [e.id for e in m.entities]) for m in found]


@pytest.mark.parametrize("folder", ["format-1", "format-2", "format-2-type-library"])
def test_the_gpu_s_graphs_agree_with_the_cpu_s(gpu_models, folder):
    on_gpu = mentionary.load(FIXTURES / folder, device="cuda")
    expected = mentions(on_gpu.with_device("cpu").pipe(TEXTS))
    assert gpu_models == []
    found = mentions(on_gpu.pipe(TEXTS))
    assert set(gpu_models) & set(on_gpu.model.finder.files().values())
    assert decisions(found) == decisions(expected) != []
    assert [m.score for m in found] == pytest.approx([m.score for m in expected], abs=0.05)


def test_no_product_is_left_that_cuda_lacks_a_kernel_for():
    def operators(model):
        return {node.op_type for node in onnx.load_from_string(model).graph.node}

    int8_steps = {"MatMulIntegerToFloat", "QuantizeLinear"}
    assert int8_steps <= operators(shipped_graph().model)
    assert int8_steps.isdisjoint(operators(with_float16_products(shipped_graph().model)))


def test_threads_take_the_device_and_its_larger_batches(gpu_models):
    graph = shipped_graph()
    on_cpu = graph.batch_tokens
    with devices.running_on("cuda"):
        assert min(on_all_cores(lambda _: graph.batch_tokens, range(4))) > on_cpu
    assert graph.batch_tokens == on_cpu


def test_a_changed_or_pickled_pipeline_keeps_its_device():
    pipeline = mentionary.lookup(["valve"]).with_device("cuda").with_lexicon(["pump"])
    assert pickle.loads(pickle.dumps(pipeline.with_corrections(str))).device == "cuda"


def test_a_missing_device_says_what_to_install(no_gpu):
    with pytest.raises(MentionaryError, match=r"pip install onnx 'onnxruntime-gpu"):
        mentionary.load(FIXTURES / "format-2", device="cuda")
    with pytest.raises(MentionaryError, match="onnxruntime-gpu"):
        mentionary.lookup(["valve"]).with_device("cuda")("A valve.")
    with pytest.raises(MentionaryError, match="`device` must be one of cpu, cuda, not 'mps'"):
        mentionary.load("people", device="mps")


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_gpu_that_does_not_start_is_not_replaced_by_the_cpu(no_gpu, monkeypatch, capsys):
    installed = [devices.CUDA_PROVIDER, devices.CPU_PROVIDER]
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: installed)
    with pytest.raises(MentionaryError, match="did not start"):
        mentionary.load(FIXTURES / "format-2", device="cuda")
    assert capsys.readouterr().out == ""
