import pytest

from benchmarks.crashes.campaign import Tally, campaign


@pytest.mark.parametrize("app", ["browser", "desktop"])
def test_a_runner_killed_again_and_again_pays_nothing_twice(app, tmp_path):
    tally = Tally()
    campaign(app, kills=3, seed=1, folder=tmp_path, tally=tally)
    assert tally.is_sound, tally
    assert tally.items["done"] >= 2
