import pytest
from text.themes import THEMES, collection

from caifeng.text import cluster
from caifeng.text.clusters import find_clusters, grouping

DOCUMENTS, LABELS = collection(astronomy=30, farming=20, music=12, medicine=6)
EXPECTED = [["astronomy", "farming", "music", "medicine"].index(label) for label in LABELS]
FIVE = [
    "The telescope found a distant galaxy.",
    "水稻进入收割季节，农田一片金黄。",
    "A galaxy seen through the new telescope.",
    "农田里的水稻开始收割。",
    "钢琴独奏会今晚上演。",
]


@pytest.mark.parametrize("count", [4, None])
def test_themes_are_found_and_numbered_by_size(count):
    assert cluster(DOCUMENTS, count) == EXPECTED


@pytest.mark.parametrize("count", [3, None])
def test_five_documents(count):
    assert cluster(FIVE, count) == [0, 1, 0, 1, 2]


@pytest.mark.parametrize(("count", "clusters"), [(1, 1), (2, 2), (4, 4), (5, 5), (9, 5)])
def test_as_many_clusters_as_asked_for_while_documents_last(count, clusters):
    assert set(cluster(FIVE, count)) == set(range(clusters))


def test_one_document_and_copies_of_it():
    assert cluster(FIVE[:1]) == [0]
    assert cluster(FIVE[:1] * 5) == [0] * 5


def test_a_count_below_one_is_refused():
    with pytest.raises(ValueError, match="at least 1"):
        cluster(FIVE, 0)


def test_documents_beyond_the_sample_join_its_clusters(monkeypatch):
    monkeypatch.setattr(grouping, "SAMPLE_SIZE", 45)
    assert cluster(DOCUMENTS, 4) == EXPECTED


def test_clusters_are_named_in_their_own_words():
    for found in find_clusters(DOCUMENTS):
        assert set(found.name.split(" · ")) <= set(THEMES[LABELS[found.members[0]]].split())


def test_more_detail_gives_more_clusters():
    assert len(find_clusters(DOCUMENTS, detail=4)) > 4
