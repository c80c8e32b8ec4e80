import subprocess

import pytest

PAGE = "<form method=post action=/sent><input name=q aria-label=Query><button>Search all</button>"
RECIPE = """
    inputs: {pin: {secret: true, default: zebra-4711}}
    apps: {site: {url: "URL"}}
    steps:
      - {act: fill, target: Query, value: first, id: typing}
      - {act: click, target: TARGET, timeout: 2s, expect: EXPECT}
      - expect: Received
"""


@pytest.fixture
def debug(cli, write, site):
    site.pages["/"] = PAGE

    def debug(*lines, flags=("--debug",), target="Search", expect="Received"):
        text = RECIPE.replace("URL", site.url).replace("TARGET", target).replace("EXPECT", expect)
        process = cli.start("run", write(text), *flags, stdin=subprocess.PIPE)
        _, said = process.communicate("\n".join(lines) + "\n", timeout=120)
        return process.returncode, said

    return debug


def test_at_a_failure_one_can_look_try_steps_and_go_on(debug, site):
    code, said = debug(
        "find {role: button}",
        "screen search",
        "show pin | upper",
        "{act: clik}",
        "{act: fill, target: Query, value: second}",
        "{act: click, target: Search all}",
        "skip",
    )
    assert (code, [post.form for post in site.posts]) == (0, [{"q": "second"}])
    assert 'one match: button "Search all"' in said
    assert "{role: button, name: Search all}" in said
    assert '"click"' in said
    assert "zebra" not in said.lower()


def test_a_chosen_step_stops_before_it_runs(debug, site):
    code, said = debug("quit", flags=("--stop-at", "typing"))
    assert (code, site.posts) == (1, [])
    assert "stopped before this step" in said


def test_an_unknown_action_cannot_be_sent_again_from_the_debugger(debug, site):
    site.pages["/sent"] = PAGE
    lines = "go", "skip", "{act: click, target: Search all}", "quit"
    code, _ = debug(*lines, target="Search all", expect="Never")
    assert (code, len(site.posts)) == (3, 1)
