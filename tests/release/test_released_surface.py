"""A program that follows a release's manual keeps working. A line leaves a file only with a step in CHANGELOG.md."""

from pathlib import Path

import pytest

from tests.release.surface import surface


@pytest.mark.parametrize("release", sorted(Path(__file__).parent.glob("*.txt")), ids=lambda path: path.stem)
def test_no_released_name_option_flag_route_or_result_key_is_lost(release):
    assert sorted(set(release.read_text().splitlines()) - surface()) == []
