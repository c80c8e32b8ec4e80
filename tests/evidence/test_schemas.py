import json
from dataclasses import fields
from enum import EnumType
from types import NoneType
from typing import Any, get_args, get_origin, get_type_hints

import pytest
from jsonschema import Draft202012Validator

from runner.base.bundled import bundled
from runner.base.errors import Position, Problem, Status
from runner.evidence.events import EVENTS
from runner.evidence.result import Result

TRACE, RESULT = (
    json.loads((bundled("schemas") / f"{name}.schema.json").read_text(encoding="utf-8"))
    for name in ("trace", "result")
)
RECORDS = EVENTS | {"position": Position, "problem": Problem}
JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}
JSON_TYPES |= {tuple: "array", dict: "object", Position: "object", Problem: "object"}


def types_in_code(hint):
    if hint is Any:
        return set()
    if isinstance(hint, EnumType):
        return {"string"}
    if NoneType in get_args(hint):
        return set().union(*map(types_in_code, get_args(hint)))
    return {JSON_TYPES[get_origin(hint) or hint]}


def types_in_schema(schema):
    if "$ref" in schema:
        return {"object"}
    named = schema.get("type", [])
    values = [schema["const"]] if "const" in schema else schema.get("enum", [])
    return {
        *([named] if isinstance(named, str) else named),
        *(JSON_TYPES[type(value)] for value in values),
    }.union(*map(types_in_schema, schema.get("anyOf", [])))


def test_the_schemas_are_valid_and_name_every_event_and_status():
    for schema in (TRACE, RESULT):
        Draft202012Validator.check_schema(schema)
    assert sorted(TRACE["properties"]["event"]["enum"]) == sorted(EVENTS)
    assert {case["then"]["$ref"] for case in TRACE["allOf"]} == {f"#/$defs/{e}" for e in EVENTS}
    assert TRACE["$defs"]["run_ended"]["properties"]["status"]["enum"] == list(Status)
    assert RESULT["$defs"]["status"]["enum"] == list(Status)


@pytest.mark.parametrize("name", RECORDS)
def test_the_trace_schema_and_the_code_agree_on_fields_and_types(name):
    hints, schema = get_type_hints(RECORDS[name]), TRACE["$defs"][name]
    names = [field.name for field in fields(RECORDS[name]) if field.name != "time"]
    described = {key: types_in_schema(each) for key, each in schema["properties"].items()}
    assert described == {key: types_in_code(hints[key]) for key in names}
    assert all(each["description"] for each in schema["properties"].values())


def test_the_result_schema_and_the_code_agree_on_fields():
    data = Result(status=Status.FAILED, error=Problem("no")).to_json()
    assert data.keys() == RESULT["$defs"]["run"]["properties"].keys()
    assert data["error"].keys() == RESULT["$defs"]["error"]["properties"].keys()
    assert not Draft202012Validator(RESULT).is_valid(data | {"status": "not_run"})


def test_a_real_trace_and_result_validate(run, site):
    site.pages["/"] = "<h1>Due</h1><form method=post><button>Pay</button></form>"
    result = run(
        f"""
        inputs: {{total: {{type: number, default: 1.50}}, pin: {{secret: true, default: s3cr3t}}}}
        apps: {{shop: {{url: "{site.url}", viewport: [320, 200]}}}}
        steps:
          - {{observe: {{role: heading}}, as: heading, screenshot: due}}
          - expect: {{golden: due}}
          - {{ask_human: Pay it, id: pay}}
          - {{act: click, target: Pay, once: pay-1, id: send, expect: Received, timeout: 0.2}}
        """,
        answers={"pay": "yes", "send": "yes"},
        mode="confirm",
        update_golden=True,
    )
    lines = (result.run_dir / "trace.jsonl").read_text(encoding="utf-8").splitlines()
    events, validator = [json.loads(line) for line in lines], Draft202012Validator(TRACE)
    for event in events:
        validator.validate(event)
    assert {event["event"] for event in events} >= EVENTS.keys() - {"model", "repair", "notice"}
    assert not validator.is_valid(events[-1] | {"status": "fine"})
    Draft202012Validator(RESULT).validate(json.loads((result.run_dir / "result.json").read_text()))


def test_the_results_of_several_runs_and_of_a_refusal_validate(cli, write):
    recipes = write("steps: [{set: {a: 1}}]", "a.yaml"), write("steps: [{fail: no}]", "b.yaml")
    several = json.loads(cli("run", *recipes, "--json").stdout)
    assert [each["status"] for each in several["runs"]] == ["passed", "failed"]
    for data in (several, json.loads(cli("run", "absent.yaml", "--json").stdout)):
        Draft202012Validator(RESULT).validate(data)
