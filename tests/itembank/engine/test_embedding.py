import huggingface_hub
import pytest

from evenmark.errors import InputError
from itembank.engine import embedding
from itembank.engine.analysis import FORMAT, analysis_version
from itembank.engine.api import analyse, organize
from itembank.engine.index import Index
from itembank.engine.options import Options
from tests.itembank.engine.made_up import BANK, POINTS, groups_of, point


@pytest.fixture
def model():
    if not embedding.model_files():
        pytest.skip("the embedding model is absent; `make setup` fetches it")


@pytest.fixture
def no_model(monkeypatch, tmp_path):
    """An empty folder for the model, and a hub that records each request and fails."""
    requests = []

    def download(*arguments, **options):
        requests.append(arguments)
        raise ConnectionError

    monkeypatch.setenv(embedding.FOLDER_VARIABLE, str(tmp_path))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    return requests


def test_only_english_items_are_embedded_and_each_apart_from_the_rest(model):
    analyses = analyse(BANK)
    assert [len(each.embedding) for each in analyses] == [384] * 9 + [0] * 9
    assert analyse(BANK[4:5]) == analyses[4:5]
    assert analysis_version() == f"{FORMAT}+semantic"


def test_the_result_says_whether_embeddings_were_used(model):
    analyses = analyse(BANK)
    result = organize(BANK, analyses=analyses)
    assert (result.semantic, groups_of(result)) == (True, POINTS)
    assert not organize(BANK, Options(semantic=False), analyses=analyses).semantic


def test_search_finds_a_meaning_that_shares_no_word(model):
    index = Index.build(dict(zip((each.id for each in BANK), analyse(BANK), strict=True)))
    best = index.search("cardiac anatomy")[0]
    assert (point(best.id), best.match) == ("heart", False)


def test_an_index_takes_items_with_and_without_embeddings(model, analysed):
    (embedded,) = analyse(BANK[:1])
    index = Index.build(analysed)
    assert index.neighbours(embedded)[0].id == "photo-1"
    assert index.updated({"new": embedded}).neighbours(embedded)[0].id == "new"


def test_without_the_model_everything_works_and_nothing_is_fetched(no_model):
    result = organize(BANK)
    assert (result.semantic, groups_of(result), no_model) == (False, POINTS, [])
    assert analysis_version() == f"{FORMAT}"


def test_a_failed_download_is_explained_and_is_no_error(no_model):
    assert "could not be fetched (ConnectionError)" in embedding.fetch()
    assert no_model == [(embedding.MODEL, "tokenizer.json")]


def test_a_missing_extra_is_explained(monkeypatch):
    monkeypatch.setattr(embedding, "PACKAGES", ("a_package_that_is_absent",))
    assert embedding.fetch().startswith("The extra “semantic” is not installed.")
    assert analyse(BANK[:1])[0].embedding == b""


def test_a_damaged_model_is_named(no_model, tmp_path):
    (tmp_path / "onnx").mkdir()
    for name in embedding.FILES:
        (tmp_path / name).write_text("cut short")
    with pytest.raises(InputError, match="is damaged"):
        analyse(BANK)
