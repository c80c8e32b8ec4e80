"""Rows that have one key and different data."""

import json

import pytest

PAY = """
    inputs: {ref: {}, amount: {type: number}}
    steps:
      - set: {number: "{{ ref }}"}
      - once: pay-{{ KEY }}
        act: run
        value: [sh, -c, 'echo "$0" >> paid.txt; echo ok', "{{ amount }}"]
        as: said
        expect: {that: "'ok' in said"}
"""


@pytest.fixture
def pay(cli, write, tmp_path):
    def pay(key, rows, *flags):
        (tmp_path / "rows.csv").write_text("ref,amount\n" + rows)
        done = cli("run", write(PAY.replace("KEY", key)), "--each", "rows.csv", "--json", *flags)
        paid = tmp_path / "paid.txt"
        return done, paid.read_text().split() if paid.exists() else []

    return pay


def test_a_clash_that_the_inputs_show_stops_every_shard_before_its_first_row(pay):
    done, paid = pay("ref", "A,5\nB,7\nA\u200b,900\n", "--shard", "2/3")
    assert (done.returncode, paid) == (2, [])
    assert 'the same once key "pay-A' in done.stderr
    assert all(part in done.stderr for part in ("line 2", "line 4", "different data: amount"))


def test_a_repeated_row_is_skipped_and_a_later_change_is_a_warning(pay):
    done, paid = pay("ref", "A,5.5\nA ,5.50\n")
    assert (done.returncode, paid, "warning" in done.stderr) == (0, ["5.5"], False)
    done, paid = pay("ref", "A,900\n")
    assert (done.returncode, paid) == (0, ["5.5"])
    assert "was done with different data: amount" in done.stderr


def test_a_clash_that_only_running_shows_fails_a_row_also_on_the_rerun_with_jobs(pay):
    for flags in ((), ("--jobs", "2")):
        done, paid = pay("number", "A,5\nA,900\n", *flags)
        statuses = sorted(run["status"] for run in json.loads(done.stdout)["runs"])
        assert (done.returncode, statuses, paid) == (1, ["failed", "passed"], ["5"])
        assert "by another row of this batch with different data: amount" in done.stderr
