from contextlib import closing
from decimal import Decimal

from runner.base.errors import Status
from runner.batch.jobs import Job, JobResult
from runner.batch.temporal.messages import MOST_BYTES, RowReport, size_of
from runner.batch.temporal.row_process import Assignment, RowProcess, SendPermissionRequest
from runner.engine.options import Options
from runner.evidence.result import Result
from runner.session.hosts import DriverHosts


def test_an_action_is_sent_only_with_the_workers_leave(write, tmp_path):
    path = write("""
        steps:
          - for_each: [first, second, third]
            as: name
            on_error: continue
            steps: [{act: write, file: "{{ name }}.txt", value: paid}]
    """)
    job = Job(index=0, label="", recipe=path, given={}, row={}, out=tmp_path / "run")
    with closing(RowProcess(DriverHosts)) as row_process:
        row_process.send(Assignment(job, Options(), {path: path.read_text()}))
        for objection in ("", "its row was cancelled"):
            assert isinstance(row_process.receive(), SendPermissionRequest)
            row_process.send(objection)
        result = row_process.receive().result
    assert [file.name for file in tmp_path.glob("*.txt")] == ["first.txt"]
    assert result.status == "interrupted"
    assert "held back, since its row was cancelled" in result.error.message


def test_outputs_keep_their_types_and_huge_ones_do_not_cost_the_outcome():
    def sent(outputs):
        result = Result(status=Status.PASSED, outputs=outputs)
        return RowReport.of(JobResult(index=0, result=result, seconds=1))

    assert sent({"fee": Decimal("2.20")}).finished(0).result.outputs == {"fee": Decimal("2.20")}
    huge = sent({"page": "x" * MOST_BYTES})
    assert size_of(huge.outputs) < MOST_BYTES
    assert huge.status == "passed"
    assert "too large" in huge.error.message
