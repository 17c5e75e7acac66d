"""Downloads OpenAI's Whisper, and writes it into a folder in the form that CTranslate2 runs.

CTranslate2's own converter would need PyTorch, which is ten times as large as everything else.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec  # type: ignore[import-not-found]
from huggingface_hub import snapshot_download  # type: ignore[import-not-found]
from safetensors.numpy import load_file  # type: ignore[import-not-found]

MODEL = "openai/whisper-base.en"
FILES = ["config.json", "generation_config.json", "model.safetensors", "tokenizer.json", "preprocessor_config.json"]


def build_spec(config: dict[str, Any], weights: dict[str, Any]) -> Any:
    def fill(layer: Any, *names: str) -> None:
        """Several names are joined into one layer. The keys of an attention have no bias."""
        matrices = [weights[f"model.{name}.weight"] for name in names]
        layer.weight = np.concatenate(matrices)
        zeros = np.zeros(len(matrices[0]), np.float32)
        layer.bias = np.concatenate([weights.get(f"model.{name}.bias", zeros) for name in names])

    def fill_norm(layer: Any, name: str) -> None:
        layer.gamma, layer.beta = weights[f"model.{name}.weight"], weights[f"model.{name}.bias"]

    sizes = (config[f"{half}_{size}"] for half in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    spec = WhisperSpec(*sizes)
    fill(spec.encoder.conv1, "encoder.conv1")
    fill(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["model.decoder.embed_tokens.weight"]
    for half, stack in ("encoder", spec.encoder), ("decoder", spec.decoder):
        stack.position_encodings.encodings = weights[f"model.{half}.embed_positions.weight"]
        fill_norm(stack.layer_norm, f"{half}.layer_norm")
        for index, layer in enumerate(stack.layer):
            name = f"{half}.layers.{index}"
            fill_norm(layer.self_attention.layer_norm, f"{name}.self_attn_layer_norm")
            fill(layer.self_attention.linear[0], *(f"{name}.self_attn.{part}_proj" for part in "qkv"))
            fill(layer.self_attention.linear[1], f"{name}.self_attn.out_proj")
            fill_norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            fill(layer.ffn.linear_0, f"{name}.fc1")
            fill(layer.ffn.linear_1, f"{name}.fc2")
            if half == "decoder":
                fill_norm(layer.attention.layer_norm, f"{name}.encoder_attn_layer_norm")
                for linear, parts in zip(layer.attention.linear, (["q"], ["k", "v"], ["out"]), strict=True):
                    fill(linear, *(f"{name}.encoder_attn.{part}_proj" for part in parts))
    return spec


def convert(source: Path, folder: Path) -> None:
    config, generation, tokenizer, preprocessor = (
        json.loads((source / name).read_bytes()) for name in FILES if name.endswith(".json")
    )
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    spec = build_spec(config, load_file(source / "model.safetensors"))
    spec.register_vocabulary(sorted(ids, key=ids.get))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.validate()
    spec.optimize(quantization="int8")
    folder.mkdir(parents=True, exist_ok=True)
    np.save(folder / "mel_filters.npy", np.array(preprocessor["mel_filters"], np.float32))
    spec.save(str(folder))


if __name__ == "__main__":
    target, *given = sys.argv[1:]
    convert(Path(given[0] if given else snapshot_download(MODEL, allow_patterns=FILES)), Path(target))
