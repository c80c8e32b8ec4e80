"""A busy machine may take clicks while it draws no frames. A stopped GPU process does the same."""

import os
import signal
import threading
from contextlib import suppress
from pathlib import Path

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


def signal_gpu_processes(number):
    for pid, _ in descendants(os.getpid()):
        with suppress(OSError):
            if b"--type=gpu-process" in Path(f"/proc/{pid}/cmdline").read_bytes():
                os.kill(pid, number)


def test_a_field_that_is_emptied_in_a_late_frame_is_not_submitted(play, site):
    resume = threading.Timer(1.5, signal_gpu_processes, [signal.SIGCONT])

    def stall(_request):
        signal_gpu_processes(signal.SIGSTOP)
        resume.start()
        return Reply("")

    site.pages["/stall"] = stall
    steps = "[{act: fill, target: Due, value: soon}, {act: click, target: Save}]"
    try:
        result = play(FORM, steps, status="failed")
    finally:
        resume.join()
    assert 'instead of "soon"' in result.error.message
    assert site.posts == []
