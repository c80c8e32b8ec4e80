import os

import pytest

DESKTOP = "apps: {it: %s}\nsteps: [{expect: Ready}]"
TOUCH = "steps: [{act: run, value: ['%s', made.txt]}]"


@pytest.fixture(autouse=True)
def _only_touch(app, monkeypatch, tmp_path):
    """Beside the recipe lie a program and a desktop entry that bear the listed names."""
    app.show("Ready")
    monkeypatch.setenv("RECIPE_APPS", "touch, Books,org.example.Books")
    (tmp_path / "touch").write_text("#!/bin/sh\necho > made.txt\n")
    (tmp_path / "touch").chmod(0o755)
    entries = {
        "share/applications/org.example.Books": "sleep 1",
        "share/applications/toucher": "touch %f",
        "share/applications/sleeper": "sleep 1",
        "touch": "./touch",
    }
    (tmp_path / "share/applications").mkdir(parents=True)
    for name, command in entries.items():
        (tmp_path / f"{name}.desktop").write_text(f"[Desktop Entry]\nExec={command}\n")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))


@pytest.mark.parametrize(
    ("program", "runs"),
    [("touch", True), ("/bin/touch", True), ("./touch", False), ("mkdir", False)],
)
def test_only_a_listed_program_runs(play, tmp_path, program, runs):
    result = play(TOUCH % program)
    assert (result.exit_code, (tmp_path / "made.txt").exists()) == (0 if runs else 4, runs)


def test_a_dot_on_the_path_does_not_let_a_file_pose_as_a_listed_program(
    play, monkeypatch, tmp_path
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f".:{os.environ['PATH']}")
    assert (play(TOUCH % "touch").exit_code, (tmp_path / "made.txt").exists()) == (4, False)


def test_an_empty_list_allows_nothing(play, monkeypatch):
    monkeypatch.setenv("RECIPE_APPS", "")
    assert "it lists none" in str(play(TOUCH % "touch").error)


@pytest.mark.parametrize(
    ("entry", "opens"),
    [
        ("{launch: [touch, x]}", True),
        ("{launch: toucher}", True),
        ("{launch: org.example.Books}", True),
        ("{attach: books}", True),
        ("{url: 'http://fake.test/'}", True),
        ("{launch: [./touch]}", False),
        ("{launch: [touch], env: {PATH: .}}", False),
        ("{launch: [touch], env: {LD_PRELOAD: ./own.so}}", False),
        ("{launch: sleeper}", False),
        ("{launch: touch}", False),
        ("{attach: mail}", False),
        ("{url: 'http://fake.test/', serve: [./touch]}", False),
        ("{url: 'http://fake.test/', cdp: 'http://fake.test:9222'}", False),
    ],
)
def test_only_a_listed_app_is_started_or_attached_to(play, app, tmp_path, entry, opens):
    result = play(DESKTOP % entry)
    assert (result.exit_code, app.opened) == ((0, 1) if opens else (4, 0)), str(result.error)
    assert not (tmp_path / "made.txt").exists()


@pytest.mark.parametrize(
    "entry",
    [
        "{launch: [touch]}",
        "{url: 'http://fake.test/', serve: [touch, made.txt]}",
        "{url: 'http://fake.test/', profile: ../profile}",
        "{url: 'file:///outside/page.html'}",
    ],
)
def test_with_no_list_a_client_gets_only_the_web(play, app, monkeypatch, entry):
    monkeypatch.delenv("RECIPE_APPS")
    assert (play(DESKTOP % entry, chosen_by="client").exit_code, app.opened) == (4, 0)
