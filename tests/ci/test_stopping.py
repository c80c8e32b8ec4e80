"""A run that is out of time says so before it ends, and ends although it cannot say so."""

import subprocess
import sys

import pytest

# The log takes each line after the seconds given as the argument.
RUN = """
import os, sys, time

from runner.ci.job import FOLDER
from runner.ci.stopping import end_in_time
from runner.engine import interrupts
from runner.evidence.console import Console

def say(self, part):
    time.sleep(float(sys.argv[1]))
    os.write(1, part[0].encode())

Console.say = say
FOLDER.mkdir()
try:
    with interrupts.handled():
        end_in_time(0.1)
        time.sleep(200)
except KeyboardInterrupt:
    os._exit(130)
"""


@pytest.mark.parametrize(
    ("delay", "said"),
    [("0.2", "stopping the run, as its timeout of 100ms ran out"), ("200", "")],
    ids=["a slow log", "a log that nobody reads"],
)
def test_a_run_that_ends_at_once_has_said_why_if_it_could(tmp_path, delay, said):
    command = [sys.executable, "-c", RUN, delay]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (130, said), done.stderr
