"""What belongs to the person: their profile, their running browser, and their machine."""

import json
import os
import shutil
import urllib.request
from contextlib import closing, suppress
from pathlib import Path

import pytest

from runner.base.clock import Deadline
from runner.drivers.browser.host import BrowserHost
from runner.ui.app_configs import BrowserConfig
from tests.support.site import Reply
from tests.support.waiting import descendants, eventually

# Chromium gives root no sandbox, so root hands the browser and its folder to another user.
AS_NOBODY = """
for argument; do case $argument in --user-data-dir=*) HOME=${argument#*=};; esac; done
chown -R 65534 "$HOME"
export TMPDIR=/tmp XDG_STATE_HOME=
set -- setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
"""
NO_SANDBOX_HERE = """
case " $* " in *" --no-sandbox "*) ;; *) echo "No usable sandbox!" >&2; exit 1;; esac
"""


def attachment(content, name):
    return Reply(content, headers={"Content-Disposition": f"attachment; filename={name}"})


def test_a_profile_keeps_session_cookies(play, site, tmp_path):
    site.pages["/"] = Reply("In", headers={"Set-Cookie": "session=41; HttpOnly"})
    for _ in range(2):
        play(None, "- {expect: In}", app="profile: kept")
    sent = [each.headers.get("Cookie") for each in site.received if each.path == "/"]
    assert sent == [None, "session=41"]
    (file,) = (tmp_path / "kept").glob("*session-cookies*")
    assert file.stat().st_mode & 0o077 == 0


def test_a_person_s_own_download_is_left_alone(play, site, attach, tmp_path):
    own, profile = tmp_path / "Downloads", tmp_path / "profile"
    (profile / "Default").mkdir(parents=True)
    own.mkdir()
    preferences = {"download": {"default_directory": str(own)}}
    (profile / "Default/Preferences").write_text(json.dumps(preferences))
    address = attach(folder=profile)

    def download_in_own_tab(_request):
        url = f"{address}/json/new?{site.url}/own"
        urllib.request.urlopen(urllib.request.Request(url, method="PUT")).close()
        eventually((own / "own.csv").exists)
        return "<a href=/ours>Export</a>"

    site.pages["/"] = download_in_own_tab
    site.pages["/own"] = attachment(b"theirs", "own.csv")
    site.pages["/ours"] = attachment(b"ours", "ours.csv")
    play(None, "- {act: click, target: Export, download: out}", app=f'cdp: "{address}"')
    assert {file.name: file.read_bytes() for file in own.iterdir()} == {"own.csv": b"theirs"}
    assert {file.name: file.read_bytes() for file in (tmp_path / "out").iterdir()} == {
        "ours.csv": b"ours"
    }


def test_a_failure_names_the_pop_up_that_it_looked_in(play, page):
    page("<title>Help</title>Read this", "/help")
    result = play(
        "<a href=/help target=_blank>Help</a><button>Save</button>",
        "- {act: click, target: Help}\n- {act: click, target: Save, timeout: 1s}",
        status="failed",
    )
    assert 'pop-up window "Help"' in " ".join(result.error.hints)


def namespace_depth(pid):
    """The sandbox puts each renderer into a process namespace of its own."""
    status = Path(f"/proc/{pid}/status").read_text()
    return len(status.partition("NSpid:")[2].splitlines()[0].split())


def renderer_namespaces(processes):
    for pid, _ in processes:
        with suppress(OSError):
            if b"--type=renderer" in Path(f"/proc/{pid}/cmdline").read_bytes():
                yield namespace_depth(pid)


@pytest.mark.parametrize("can_start", [True, False])
def test_the_sandbox_is_on_wherever_it_can_start(site, tmp_path, monkeypatch, can_start):
    site.pages["/"] = "<title>Hi</title>"
    shim = tmp_path / "chromium"
    prelude = AS_NOBODY * (os.geteuid() == 0) + NO_SANDBOX_HERE * (not can_start)
    shim.write_text(f'#!/bin/sh\nset -- {shutil.which("chromium")} "$@"\n{prelude}\nexec "$@"\n')
    shim.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    before, deadline = descendants(os.getpid()), Deadline.after(90)
    with closing(BrowserHost(dict)) as host:
        driver = host.open(BrowserConfig(name="web", url=site.url), deadline)
        assert driver.window(deadline).title == "Hi"
        depths = set(renderer_namespaces(descendants(os.getpid()) - before))
    assert depths
    assert all((depth > namespace_depth("self")) == can_start for depth in depths)
