"""A busy machine may take clicks while it draws no frames. A stopped GPU process does the same."""

import os
import re
import signal
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.site import Reply
from tests.support.waiting import descendants

# Like Ant Design's date picker, it changes its look in a microtask and its text some frames later.
# The progress bar uses up the few frames that need no answer from the GPU process.
FORM = """<form method=post action=/save><label>Due <input id=due name=due></label>
<p><button>Save</button> <progress></progress></form><script>
due.oninput = () => {
  const stall = new XMLHttpRequest();
  stall.open("GET", "/stall", false);
  stall.send();
};
due.onblur = () => {
  queueMicrotask(() => (due.className = "left"));
  requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(() => (due.value = ""))));
};
</script>"""


class GpuProcesses:
    """Those of this test's own browser."""

    def __init__(self):
        self.stopped = []

    def stop(self):
        for pid, _ in descendants(os.getpid()):
            with suppress(OSError):
                if b"--type=gpu-process" in Path(f"/proc/{pid}/cmdline").read_bytes():
                    os.kill(pid, signal.SIGSTOP)
                    self.stopped.append(pid)

    def resume(self):
        for pid in self.stopped:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGCONT)


@pytest.fixture
def stall_for(site):
    """Has the page's request for /stall stop its frames for some seconds."""
    gpu, timers = GpuProcesses(), []

    def stall_for(seconds):
        def stall(_request):
            gpu.stop()
            timers.append(threading.Timer(seconds, gpu.resume))
            timers[-1].start()
            return Reply("")

        site.pages["/stall"] = stall

    yield stall_for
    for timer in timers:
        timer.cancel()
    gpu.resume()
    assert gpu.stopped


# The runner waits for frames two seconds at a time.
@pytest.mark.parametrize("seconds", [1, 4])
def test_a_field_that_is_emptied_in_a_late_frame_is_not_submitted(play, site, stall_for, seconds):
    stall_for(seconds)
    steps = "[{act: fill, target: Due, value: soon}, {act: click, target: Save, timeout: 30s}]"
    result = play(FORM, steps, status="failed")
    assert 'instead of "soon"' in result.error.message
    assert site.posts == []


def test_a_page_that_draws_nothing_more_is_not_submitted(run, site, page, stall_for):
    stall_for(30)
    page(FORM)
    steps = "[{act: fill, target: Due, value: soon}, {act: click, target: Save, timeout: 5s}]"
    result = run(f'apps: {{web: {{url: "{site.url}/"}}}}\nsteps: {steps}')
    # Now and then, the stall also hangs the page's scripts.
    assert re.search("the page (has drawn nothing since|did not answer)", str(result.error))
    assert site.posts == []


def test_a_late_frame_is_awaited_when_the_press_is_what_leaves_the_field(play, site):
    site.pages["/stall"] = lambda _request: Reply("")
    form = FORM.replace("<button>", "<button type=button onclick=form.submit()>")
    steps = "[{act: fill, target: Due, value: soon}, {act: click, target: Save}]"
    result = play(form, steps, status="failed")
    assert 'instead of "soon"' in result.error.message
    assert site.posts == []
