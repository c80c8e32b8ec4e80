import pytest

from benchmarks.miniwob.episodes import RECIPES, TASKS, play
from benchmarks.miniwob.pages import serving
from runner.session.compiling import problems_in

SAMPLE = ["book-flight", "click-menu", "drag-items", "login-user-popup", "multi-layouts"]


@pytest.fixture(scope="module")
def pages():
    with serving() as served:
        yield served


@pytest.mark.parametrize("task", SAMPLE)
def test_a_page_that_we_did_not_write_gives_its_full_reward(task, pages, hosts):
    episode = play(task, 3, pages, hosts)
    assert (episode.reward, episode.error) == (1, None)


def test_a_wrong_answer_is_scored_as_lost(pages, run):
    result = run(f"""
        apps: {{page: {{url: "{pages.url("enter-text", 1)}"}}}}
        steps:
          - {{act: click, target: START}}
          - {{act: click, target: Submit}}
    """)
    assert result.error is None
    assert pages.reward("enter-text", 1) == -1


def test_every_recipe_compiles():
    assert len(TASKS) >= 30
    assert [problem for task in TASKS for problem in problems_in(RECIPES / f"{task}.yaml")] == []
