import os
import sys
from pathlib import Path

import pytest

from tests.support.programs import missing, require_module
from tests.support.shop import NET, symbols
from twinwatch.settings import Settings
from twinwatch.similar.embeddings import Embedder

MODEL = Settings().model
PARAPHRASE = ("--text", "delete old files from a directory", "--tier", 2)
# Read at import, as conftest gives each test an empty cache folder.
HOME = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "huggingface")


@pytest.fixture(scope="session")
def model():
    """The folder of the real model, downloaded once into the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HOME", str(HOME))
        hub = require_module("huggingface_hub")
    try:
        files = [hub.hf_hub_download(MODEL, name) for name in ("tokenizer.json", "onnx/model.onnx")]
    except Exception as error:
        missing(f"the model {MODEL} ({type(error).__name__})")
    return Path(files[0]).parent


def test_meaning_finds_what_words_do_not(search, model):
    found = search("--text", "request a website again if the network is slow", "--threshold", 0.1, "--tier", 2)
    assert (found["tier"], found["notes"], symbols(found)[0]) == (2, [], "fetch_with_retry")
    assert found["neighbors"][0]["reasons"][0].startswith("meaning 0.")
    assert search("--text", "request a website again if the network is slow", "--threshold", 0.1)["neighbors"] == []


def test_a_model_in_a_folder_works_and_only_changed_functions_are_embedded_again(search, repo, model, monkeypatch):
    first = search(*PARAPHRASE, "--model", model)
    assert symbols(first) == ["prune"]
    embedded, original = [], Embedder._embed
    monkeypatch.setattr(Embedder, "_embed", lambda self, texts: embedded.extend(texts) or original(self, texts))
    repo.write({"lib/net.py": NET.replace("Download", "Retrieve")})
    assert search(*PARAPHRASE, "--model", model)["neighbors"] == first["neighbors"]
    _trial, changed, _seed = embedded
    assert "retrieve" in changed


def test_a_repository_cannot_choose_the_model(search, repo, model, monkeypatch):
    planted = {f"{folder}/{name}": "no" for folder in ("own", MODEL) for name in ("tokenizer.json", "model.onnx")}
    repo.write(planted | {".twinwatch.toml": 'model = "./own"'})
    monkeypatch.chdir(repo.root)
    found = search(*PARAPHRASE)
    assert (found["tier"], symbols(found)) == (2, ["prune"])
    assert "Pass --model" in found["notes"][0]


def test_without_the_extra_tier_1_answers_and_says_why(search, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    found = search("--text", "erase stale entries", "--tier", 2)
    assert (found["tier"], symbols(found)) == (1, ["prune"])
    assert "onnxruntime is not installed" in found["notes"][0]


@pytest.mark.parametrize("files", [(), ("tokenizer.json", "model.onnx")], ids=["empty", "damaged"])
def test_without_a_usable_model_tier_1_answers_and_says_why(search, tmp_path, files):
    for name in files:
        (tmp_path / name).write_text("not a model")
    found = search("--text", "erase stale entries", "--tier", 2, "--model", tmp_path)
    assert (found["tier"], symbols(found)) == (1, ["prune"])
    assert found["notes"][0].startswith("Tier 1 answered in place of tier 2")
