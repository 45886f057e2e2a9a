import io
import json
import os
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_topiclabel import InputError, OptionError
from es_topiclabel_external import Taxonomy
from tests.taxonomy.topics import EXAMPLES, MORTGAGES, UNSEEN

HERE = Path(__file__).parent


def rewritten(source, target, changes):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, changes.get(name, bytes)(old.read(name)))
    return target


def array_change(change):
    def changed(data):
        buffer = io.BytesIO()
        np.save(buffer, change(np.load(io.BytesIO(data))))
        return buffer.getvalue()

    return changed


@pytest.mark.parametrize("file", ["version-1.taxonomy", "version-1-names.taxonomy"])
def test_files_of_version_1_keep_working(name, file):
    """Never rebuild these two: users hold files like them."""
    *inside, outside = name(*UNSEEN.values(), MORTGAGES, taxonomy=HERE / file)
    assert [label.text for label in inside] == list(UNSEEN)
    assert outside.origin["reason"] == "outside"


def test_loading_and_saving_loses_nothing(taxonomy, tmp_path):
    Taxonomy.load(taxonomy).save(tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == taxonomy.read_bytes()


@pytest.mark.parametrize("labeler", ["external", "auto", None])
def test_a_bad_file_is_refused_before_any_search(topics, taxonomy, tmp_path, labeler):
    newer = {"taxonomy.json": lambda data: json.dumps({**json.loads(data), "version": 2})}
    files = {
        tmp_path / "absent": "No such file",
        tmp_path: "directory",
        Path(__file__): "damaged, or is no built taxonomy",
        rewritten(taxonomy, tmp_path / "newer", newer): "newer format 2.*Upgrade",
    }

    class Untouched:
        def perform_request(self, *_, **__):
            pytest.fail("The search ran.")

    for file, message in files.items():
        with pytest.raises(OptionError, match=message):
            topics.search(Untouched(), index="pages", body={}, taxonomy=file, labeler=labeler)


@pytest.mark.parametrize(
    ("member", "change"),
    [
        ("categories.npy", lambda places: places + 100),
        ("rarity.npy", lambda rarity: rarity[1:]),
        ("rarity.npy", lambda rarity: rarity.astype(object)),
        ("classifier/words/weights/indices.npy", lambda indices: indices + 100),
        ("classifier/vectors/weights.npy", lambda weights: weights[1:]),
        ("profiles/cohesion.npy", lambda cohesion: cohesion * np.nan),
    ],
)
def test_arrays_that_do_not_fit_or_are_pickled_are_refused(taxonomy, tmp_path, member, change):
    with pytest.raises(InputError, match="damaged"):
        Taxonomy.load(rewritten(taxonomy, tmp_path / "changed", {member: array_change(change)}))


@given(place=st.floats(0.01, 0.9), is_cut=st.booleans())
def test_a_cut_or_overwritten_file_is_refused(taxonomy, place, is_cut):
    data, damaged = taxonomy.read_bytes(), taxonomy.with_name("damaged")
    at = int(place * len(data))
    damaged.write_bytes(data[:at] if is_cut else data[:at] + b"\xaa" * 99 + data[at + 99 :])
    with pytest.raises(InputError, match="damaged"):
        Taxonomy.load(damaged)


def test_a_failed_write_leaves_the_old_file(taxonomy, tmp_path, monkeypatch):
    def disk_is_full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "old").write_text("old")
    monkeypatch.setattr(os, "fsync", disk_is_full)
    with pytest.raises(InputError, match="No space left"):
        Taxonomy.load(taxonomy).save(tmp_path / "old")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("old", "old")]


def test_a_replaced_file_is_noticed(name, built):
    path = built()
    assert name(UNSEEN["Wine"], taxonomy=path)[0].text == "Wine"
    built([{**one, "category": one["category"].replace("Wine", "Vino")} for one in EXAMPLES]).replace(path)
    assert name(UNSEEN["Wine"], taxonomy=path)[0].text == "Vino"
