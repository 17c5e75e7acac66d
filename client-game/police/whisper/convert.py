"""Downloads OpenAI's Whisper, and writes it into a folder as two models for ONNX Runtime, with 8-bit weights.

The usual export needs PyTorch, which is ten times as large as everything else. Its encoder takes only 30 s of sound,
and its decoder follows only one transcript, where ours takes a tree of them.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import snapshot_download  # type: ignore[import-not-found]
from onnx import TensorProto, helper, numpy_helper, save  # type: ignore[import-not-found]
from safetensors.numpy import load_file  # type: ignore[import-not-found]

MODEL = "openai/whisper-base.en"
FILES = ["config.json", "generation_config.json", "model.safetensors", "tokenizer.json", "preprocessor_config.json"]
EXTENSIONS = "com.microsoft"
# With more, two products can overflow in the instruction that AVX2 has for them.
MAX_WEIGHT = 64


class Graph:
    """One half of Whisper. A tensor is known by its name, and has a row for each token or each 20 ms of sound."""

    def __init__(self, weights: dict[str, Any], heads: int) -> None:
        self.all_weights, self.heads = weights, heads
        self.nodes: list[Any] = []

    def weights(self, name: str) -> Any:
        return self.all_weights.get(f"model.{name}")

    def apply(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """An input that is not a name is a constant."""
        names = [
            it if isinstance(it, str) else self.apply("Constant", value=numpy_helper.from_array(np.asarray(it)))
            for it in inputs
        ]
        output = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def linear(self, rows: str, name: str) -> str:
        matrix, bias = self.weights(f"{name}.weight").T, self.weights(f"{name}.bias")
        steps = np.abs(matrix).max(axis=0) / MAX_WEIGHT
        # All rows share one step of rounding, so they are first brought to one size.
        sizes = self.apply("ReduceMax", self.apply("Abs", rows), [-1])
        factors = self.apply("Div", rows, sizes), np.round(matrix / steps).astype(np.int8), steps
        product = self.apply("Mul", self.apply("DynamicQuantizeMatMul", *factors, domain=EXTENSIONS), sizes)
        return product if bias is None else self.apply("Add", product, bias)

    def norm(self, rows: str, name: str) -> str:
        return self.apply("LayerNormalization", rows, self.weights(f"{name}.weight"), self.weights(f"{name}.bias"))

    def attend(self, rows: str, name: str, queries: str, keys: str, values: str, mask: str = "") -> str:
        inputs = self.linear(queries, f"{name}.q_proj"), keys, values, "", "", mask
        mixed = self.apply("MultiHeadAttention", *inputs, num_heads=self.heads, domain=EXTENSIONS)
        return self.apply("Add", rows, self.linear(mixed, f"{name}.out_proj"))

    def feed_forward(self, rows: str, layer: str) -> str:
        wide = self.apply("Gelu", self.linear(self.norm(rows, f"{layer}.final_layer_norm"), f"{layer}.fc1"))
        return self.apply("Add", rows, self.linear(wide, f"{layer}.fc2"))

    def save(self, path: Path, inputs: list[str], outputs: list[str]) -> None:
        types = {"tokens": TensorProto.INT64, "positions": TensorProto.INT64}
        ends = (
            [helper.make_tensor_value_info(name, types.get(name, TensorProto.FLOAT), None) for name in names]
            for names in (inputs, outputs)
        )
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(EXTENSIONS, 1)]
        model = helper.make_model(
            helper.make_graph(self.nodes, path.stem, *ends), ir_version=10, opset_imports=versions
        )
        save(model, path)


def write_encoder(folder: Path, graph: Graph, layers: list[str], decoder_layers: list[str]) -> None:
    """It gives the sound's keys and values for each layer of the decoder."""
    rows = "mel"
    for stride in 1, 2:
        kernel = graph.weights(f"encoder.conv{stride}.weight"), graph.weights(f"encoder.conv{stride}.bias")
        rows = graph.apply("Gelu", graph.apply("Conv", rows, *kernel, pads=[1, 1], strides=[stride]))
    length = graph.apply("Shape", rows, start=2)
    positions = graph.apply("Slice", graph.weights("encoder.embed_positions.weight"), [0], length)
    rows = graph.apply("Add", graph.apply("Transpose", rows, perm=[0, 2, 1]), positions)
    for layer in layers:
        normed = graph.norm(rows, f"{layer}.self_attn_layer_norm")
        keys, values = (graph.linear(normed, f"{layer}.self_attn.{part}_proj") for part in "kv")
        rows = graph.feed_forward(graph.attend(rows, f"{layer}.self_attn", normed, keys, values), layer)
    rows = graph.norm(rows, "encoder.layer_norm")
    whole = (graph.linear(rows, f"{layer}.encoder_attn.{part}_proj") for layer in decoder_layers for part in "kv")
    by_head = (graph.apply("Reshape", it, [0, 0, graph.heads, -1]) for it in whole)
    graph.save(folder / "encoder.onnx", ["mel"], [graph.apply("Transpose", it, perm=[0, 2, 1, 3]) for it in by_head])


def write_decoder(folder: Path, graph: Graph, layers: list[str]) -> None:
    """It gives each token's log probabilities of the next, and the keys and values of all tokens so far."""
    embedded = graph.apply("Gather", graph.weights("decoder.embed_tokens.weight").astype(np.float16), "tokens")
    positions = graph.apply("Gather", graph.weights("decoder.embed_positions.weight"), "positions")
    rows = graph.apply("Add", graph.apply("Cast", embedded, to=TensorProto.FLOAT), positions)
    cache = []
    for layer in layers:
        normed = graph.norm(rows, f"{layer}.self_attn_layer_norm")
        for part in "kv":
            new = graph.linear(normed, f"{layer}.self_attn.{part}_proj")
            cache.append(graph.apply("Concat", f"{layer}.past.{part}", new, axis=1))
        rows = graph.attend(rows, f"{layer}.self_attn", normed, cache[-2], cache[-1], "mask")
        normed = graph.norm(rows, f"{layer}.encoder_attn_layer_norm")
        rows = graph.attend(rows, f"{layer}.encoder_attn", normed, f"{layer}.sound.k", f"{layer}.sound.v")
        rows = graph.feed_forward(rows, layer)
    scores = graph.apply("LogSoftmax", graph.linear(graph.norm(rows, "decoder.layer_norm"), "decoder.embed_tokens"))
    memories = [f"{layer}.{kind}.{part}" for kind in ("sound", "past") for layer in layers for part in "kv"]
    graph.save(folder / "decoder.onnx", ["tokens", "positions", "mask", *memories], [scores, *cache])


def convert(source: Path, folder: Path) -> None:
    config, generation, tokenizer, preprocessor = (
        json.loads((source / name).read_bytes()) for name in FILES if name.endswith(".json")
    )
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    folder.mkdir(parents=True, exist_ok=True)
    tables = {
        "tokens": [token.replace("Ġ", " ") for token in sorted(ids, key=ids.get)],
        "not_speech": generation["suppress_tokens"],
        "mel_filters": preprocessor["mel_filters"],
    }
    (folder / "tables.json").write_text(json.dumps(tables))
    shared = load_file(source / "model.safetensors"), config["decoder_attention_heads"]
    encoder_layers, decoder_layers = (
        [f"{half}.layers.{index}" for index in range(config[f"{half}_layers"])] for half in ("encoder", "decoder")
    )
    write_encoder(folder, Graph(*shared), encoder_layers, decoder_layers)
    write_decoder(folder, Graph(*shared), decoder_layers)


if __name__ == "__main__":
    target, *given = sys.argv[1:]
    convert(Path(given[0] if given else snapshot_download(MODEL, allow_patterns=FILES)), Path(target))
