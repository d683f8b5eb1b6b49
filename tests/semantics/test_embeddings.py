"""Sentence-embedding models: a tiny one that is built here, and real ones in the slow tests."""

import json
import sys

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from artnet import ArtNetError, Topic
from artnet.errors import InputError
from artnet.semantics.embeddings import Encoder
from artnet.semantics.topic_embedding import BACKGROUND
from artnet.semantics.words import words

SIZE = 96
SAME = [("eulen", "owls", "sovy"), ("steuern", "taxes")]


@pytest.fixture
def model(tmp_path):
    """A one-layer BERT in which a word and its translations have one vector."""
    folder, chance = tmp_path / "model", np.random.default_rng(0)
    folder.mkdir()
    groups = [("[UNK]",), *SAME, *((word,) for word in sorted(set(words(BACKGROUND))))]
    vocabulary = {word: n for n, word in enumerate(word for group in groups for word in group)}
    vectors = np.repeat(chance.normal(size=(len(groups), SIZE)), list(map(len, groups)), axis=0)
    tensors = {
        "embeddings.word_embeddings.weight": vectors,
        "embeddings.position_embeddings.weight": chance.normal(0, 0.05, (64, SIZE)),
        "embeddings.token_type_embeddings.weight": np.zeros((2, SIZE)),
    }
    layer = "encoder.layer.0"
    dense = [f"attention.self.{part}" for part in ("query", "key", "value")]
    for name in (*dense, "attention.output.dense", "intermediate.dense", "output.dense"):
        tensors[f"{layer}.{name}.weight"] = chance.normal(0, 0.03, (SIZE, SIZE))
        tensors[f"{layer}.{name}.bias"] = np.zeros(SIZE)
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        tensors |= {
            f"{name}.LayerNorm.weight": np.ones(SIZE),
            f"{name}.LayerNorm.bias": np.zeros(SIZE),
        }
    save_file(
        {name: each.astype("f") for name, each in tensors.items()}, folder / "model.safetensors"
    )
    config = {"model_type": "bert", "num_hidden_layers": 1, "num_attention_heads": 4}
    (folder / "config.json").write_text(json.dumps(config))
    tokenizer = Tokenizer(models.WordLevel(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(folder / "tokenizer.json")
    return folder


def test_a_texts_vector_does_not_depend_on_its_batch(model):
    encoder, texts = (
        Encoder(str(model)),
        ["owls " * 200, "taxes", "tea river", "\ud800 owls", "sovy"],
    )
    alone = np.vstack([encoder.encode([text]) for text in texts])
    assert encoder.encode(texts) == pytest.approx(alone, abs=1e-5)


def test_a_topic_with_a_model_accepts_another_language(model):
    plain, topic = Topic("Eulen"), Topic("Eulen", model=model)
    assert topic.accepts("sovy") and topic.accepts("owls") and not topic.accepts("taxes")
    assert not plain.accepts("owls") and topic.score("") == topic.score(" \u200b") == 0
    assert topic.name != plain.name and topic.warning is None


def test_a_crawl_ranks_links_by_the_model_and_can_be_explained(model, serve, run, cli, tmp_path):
    site = serve(
        {"/": '<p><a href="/1">taxes</a><p><a href="/2">owls</a>', "/1": "taxes", "/2": "owls"}
    )
    done = run("focus", site.url, "--topic", "Eulen", "--model", model, "--delay", 0)
    assert site.paths == ["/", "/2", "/1"] and "WordNet" not in done.stderr
    shown = cli("explain", f"{site.url}2", "--store", tmp_path / "artnet.db").stdout
    assert "on the topic" in shown and str(model) in shown


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("model.safetensors", None, "has no model.safetensors"),
        ("model.safetensors", "version https://git-lfs", "cannot be read"),
        ("tokenizer.json", "{", "cannot be read"),
        ("config.json", '{"model_type": "mpnet"}', "uses mpnet"),
        ("modules.json", '[{"type": "sentence_transformers.models.Dense"}]', "a Dense layer"),
    ],
)
def test_a_model_that_cannot_be_used_is_refused_with_the_cause(model, file, content, message):
    (model / file).unlink() if content is None else (model / file).write_text(content)
    with pytest.raises(InputError, match=message):
        Encoder(str(model))


def test_a_path_that_does_not_exist_is_not_looked_for_on_the_hub(tmp_path):
    with pytest.raises(InputError, match="neither a folder nor a model's name"):
        Encoder(str(tmp_path / "missing"))


def test_a_missing_extra_gives_the_command(model, monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(ArtNetError, match=r"pip install .*\[embeddings\]"):
        Encoder(str(model))


@pytest.mark.slow
def test_a_real_model_gives_the_similarities_that_its_makers_publish():
    texts = ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."]
    first, second, third = Encoder("sentence-transformers/all-MiniLM-L6-v2").encode(texts)
    found = [first @ second, first @ third, second @ third]
    assert found == pytest.approx([0.6660, 0.1046, 0.1411], abs=0.002)
