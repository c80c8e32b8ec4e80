from xml.etree import ElementTree

from runner.base.errors import Position, Problem, Status
from runner.evidence.junit import Case, write_junit
from runner.evidence.result import Result


def written(tmp_path, cases):
    write_junit(tmp_path / "new" / "junit.xml", iter(cases))
    return ElementTree.parse(tmp_path / "new" / "junit.xml").getroot()


def test_only_a_plain_failure_is_a_failure_and_the_totals_agree(tmp_path):
    cases = [Case(status, "pay", Result(status=status), 1.5) for status in Status]
    cases += [Case("done", "book", Result(status=Status.PASSED), 0, skipped=True)]
    cases += [Case("left", "book", None, 0)]
    root = written(tmp_path, cases)
    verdicts = {case.get("name"): [part.tag for part in case] for case in root.iter("testcase")}
    assert verdicts == {status: ["error"] for status in Status} | {
        "passed": [],
        "failed": ["failure"],
        "done": ["skipped"],
        "left": ["skipped"],
    }
    assert [root.get(key) for key in ("tests", "failures", "errors")] == ["10", "1", "6"]
    assert [(suite.get("name"), suite.get("skipped"), suite.get("time")) for suite in root] == [
        ("pay", "0", "12.000"),
        ("book", "2", "0.000"),
    ]


def test_any_text_survives_and_the_report_is_named(tmp_path):
    problem = Problem(
        '<a>&"]]>\n\x00\x1b\ud800\uffff é', ("look",), Position("a.yaml", 3, 1, "- x")
    )
    result = Result(status=Status.FAILED, run_dir=tmp_path / "run", error=problem)
    (case,) = written(tmp_path, [Case("<\x07>", "&", result, 1)]).iter("testcase")
    failure = case.find("failure")
    assert (case.get("name"), case.get("classname")) == ("<\\x07>", "&")
    assert failure.get("message") == '<a>&"]]>\n\\x00\\x1b\\ud800\\uffff é'
    assert failure.text.startswith("a.yaml:3:1: ")
    assert failure.text.endswith(f"look\n  report: {tmp_path / 'run' / 'report.html'}")
