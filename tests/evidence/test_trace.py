import json
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runner.base.errors import Invalid
from runner.evidence.trace import pack, read_trace, unpack


@pytest.fixture
def trace(run):
    result = run("steps: [{set: {a: 1}}, {fail: Zoë stopped it}]")
    return result.run_dir / "trace.jsonl"


def test_a_trace_torn_at_any_byte_gives_its_whole_events(trace):
    content = trace.read_bytes()
    events = list(read_trace(trace.parent))
    for length in range(content.index(b"\n"), len(content), 7):
        trace.write_bytes(content[:length])
        whole = content[: length + 1].count(b"\n")
        assert list(read_trace(trace.parent)) == events[:whole]


def test_damage_before_the_last_line_is_never_passed_over(trace):
    lines = trace.read_bytes().splitlines(keepends=True)
    trace.write_bytes(b"".join([*lines[:2], b'{"event": "inte\n', *lines[2:]]))
    with pytest.raises(Invalid, match=r"trace\.jsonl:3: .* damaged"):
        list(read_trace(trace.parent))


def test_a_later_format_is_refused_with_advice(trace):
    trace.write_text(trace.read_text().replace('"format": 1', '"format": 2'))
    with pytest.raises(Invalid) as refusal:
        list(read_trace(trace.parent))
    assert "upgrade" in refusal.value.hints[0]


KEYS = st.sampled_from(["a", "$decimal", "$date", "$mapping"])
LEAVES = st.sampled_from([None, True, 7, "007", Decimal("1.10"), date(2026, 1, 2)])


@settings(derandomize=True, database=None, deadline=None)
@given(st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner)))
def test_a_value_comes_back_from_a_trace_with_its_types(value):
    assert repr(unpack(json.loads(json.dumps(pack(value))))) == repr(value)
