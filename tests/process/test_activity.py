import os
import subprocess

from runner.process import activity


def test_a_library_is_found_although_a_child_cannot_be_looked_at(monkeypatch):
    ended = subprocess.Popen(["true"])
    ended.wait()
    # A child can end between being listed and being read.
    monkeypatch.setattr(activity, "family_of", lambda pid: [ended.pid, pid])
    assert activity.has_loaded(os.getpid(), ["libc"]) is True
    assert activity.has_loaded(os.getpid(), ["libvclplug_"]) is None


def test_a_library_that_no_process_uses_is_known_to_be_absent():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as waiting:
        assert activity.has_loaded(waiting.pid, ["libvclplug_"]) is False
