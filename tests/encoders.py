"""A tiny encoder in ONNX, so that tests need no download. A word's vector has some of the text's mean."""

import numpy as np
import onnx
from onnx import helper, numpy_helper
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from tests.texts import SAMPLE_TEXTS


def write_encoder(folder, seed=0):
    words = sorted(
        {word for text in SAMPLE_TEXTS for word in text.lower().split() if word.isalpha()}
    )
    pieces = ["[UNK]", "[CLS]", "[SEP]", *words, "##s", "##ing"]
    tokenizer = Tokenizer(
        models.WordPiece({piece: n for n, piece in enumerate(pieces)}, unk_token="[UNK]")
    )
    tokenizer.normalizer, tokenizer.pre_tokenizer = (
        normalizers.BertNormalizer(),
        pre_tokenizers.BertPreTokenizer(),
    )
    tokenizer.post_processor = processors.TemplateProcessing(
        [{"ids": [1]}, {"seq": "A"}, {"ids": [2]}]
    )
    table = np.random.default_rng(seed).normal(size=(len(pieces), 16)).astype(np.float32)
    graph = helper.make_graph(
        [
            helper.make_node("Gather", ["table", "input_ids"], ["own"]),
            helper.make_node("ReduceMean", ["own"], ["mean"], axes=[1]),
            helper.make_node("Add", ["own", "mean"], ["last_hidden_state"]),
        ],
        "encoder",
        [helper.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, ["batch", "tokens"])],
        [
            helper.make_tensor_value_info(
                "last_hidden_state", onnx.TensorProto.FLOAT, ["batch", "tokens", 16]
            )
        ],
        [numpy_helper.from_array(table, "table")],
    )
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(folder / "tokenizer.json"))
    onnx.save(
        helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8),
        folder / "model.onnx",
    )
    return folder
