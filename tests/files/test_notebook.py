import pandas as pd

from es_topiclabel import Cluster, Label, Member, Result, TopicLabeler
from tests.files.texts import DOCUMENTS, MARKUP


def test_a_frame_goes_in_and_assignments_come_out():
    frame = pd.DataFrame([*DOCUMENTS, {}], index=range(100, 113))
    table = TopicLabeler().cluster(frame).to_frame()
    assert list(table.columns) == ["position", "id", "cluster", "label", "strength"]
    joined = table.join(frame.reset_index(drop=True), on="position")
    assert joined.groupby("label")["shelf"].nunique().tolist() == [1, 1]
    assert table["label"].isna().tolist() == [False] * 12 + [True]


def test_a_row_for_each_of_the_most_specific_clusters():
    def cluster(id, label, positions, *children):
        members = tuple(Member(position, None, None, 1.0) for position in positions)
        return Cluster(id, (Label(label),), members, 1.0, clusters=children)

    result = Result(clusters=(cluster("1", "Sport", [0, 1], cluster("1.1", "Tennis", [1])), cluster("2", "Shoes", [1])))
    rows = result.to_frame()[["position", "label"]].to_numpy().tolist()
    assert rows == [[0, "Sport"], [1, "Sport > Tennis"], [1, "Shoes"]]
    assert Result().to_frame().empty


def test_the_display_shows_labels_as_text():
    result = TopicLabeler().measure(DOCUMENTS, [{"labels": [MARKUP, "Coffee"], "documents": [0, 1]}], compare="wcc")
    html = result._repr_html_()
    assert all(text in html for text in ("&lt;img src=x", "Coffee", "wcc", "(unassigned)"))
    assert "<img" not in html
