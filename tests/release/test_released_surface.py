"""A program written against a release keeps working. Never write a release's file anew; add one for the next."""

from pathlib import Path

import pytest

from tests.release.surface import surface


@pytest.mark.parametrize("release", sorted(Path(__file__).parent.glob("*.txt")), ids=lambda path: path.stem)
def test_no_released_name_option_flag_route_or_result_key_is_lost(release):
    assert sorted(set(release.read_text().splitlines()) - surface()) == []
