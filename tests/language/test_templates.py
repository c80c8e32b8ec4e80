import hashlib
import time
from datetime import date
from decimal import Decimal

import pyotp
import pytest

from runner.base.errors import Failed, Position
from runner.language import templates

AT = Position("recipe.yaml", 3, 12)
SEED = "JBSWY3DPEHPK3PXP" * 2
VARIABLES = {
    "total": Decimal("10.50"),
    "text": "100",
    "skipped": None,
    "day": date(2026, 1, 2),
    "row": {"items": "3", "Unit price": "€1,234.50"},
    "rows": [{"n": "a", "sum": Decimal("0.1")}, {"n": "b", "sum": Decimal("0.2")}],
    "range": "a variable",
}


def value_of(source, **more):
    return templates.render(templates.parse(source, AT), VARIABLES | more)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("total", Decimal("10.50")),
        ("total * 1.19", Decimal("12.4950")),
        ("0.1 + 0.2", Decimal("0.3")),
        ("1.10", Decimal("1.10")),
        ("12345678901234567890.123456789012 + 1", Decimal("12345678901234567891.123456789012")),
        ("1 / 8", Decimal("0.125")),
        ("2 / 3", Decimal("0." + "6" * 27 + "7")),
        ("2 ** -2", Decimal("0.25")),
        ("[-7 // 2, -7 % 2, 2 + 3, -total]", [-4, 1, 5, Decimal("-10.50")]),
        ("2.675 | round(2)", Decimal("2.68")),
        ("2.5 | round", Decimal("3")),
        ("rows | sum(attribute='sum')", Decimal("0.3")),
        ("'%.2f and %05d' | format(2.675, 42)", "2.68 and 00042"),
        ("'{:,.2f} {}'.format(1234.565, day)", "1,234.57 2026-01-02"),
        ("row.items", "3"),
        ("row.items | int + 1", 4),
        ("row.keys()", ["items", "Unit price"]),
        ("row['Unit price'] | number", Decimal("1234.50")),
        ("'1,234' | number(decimal=',')", Decimal("1.234")),
        ("('02.01.2026' | date('%d.%m.%Y')).strftime('%Y/%m')", "2026/01"),
        ("[day + 30, day - day, day.year]", [date(2026, 2, 1), 0, 2026]),
        (r"'No. INV-7' | extract('INV-(\\d+)')", "7"),
        (r"'No. INV-7' | extract('INV-\d+')", "INV-7"),
        (r"'a word' | extract('\bw\w+')", "word"),
        ("'a=1' | extract('(.)=(.)')", ["a", "1"]),
        ("rows | selectattr('sum', '>', 0.1) | map(attribute='n')", ["b"]),
        ("rows[-1].n ~ total ~ true", "b10.50true"),
        ("skipped", None),
        ("skipped is none and skipped != 'x'", True),
        ("skipped | default('none')", "none"),
        ("row.absent | default('none')", "none"),
        ("'-' * 3 + text[:1]", "---1"),
        ("1 < total < 11", True),
        ("'items' in row and 'x' not in text", True),
        ("[range, range(2)]", ["a variable", [0, 1]]),
        ("{'a': (1, total)} | tojson", '{"a": [1, "10.50"]}'),
    ],
)
def test_a_lone_expression_is_exact_and_keeps_its_type(expression, expected):
    assert repr(value_of(f"{{{{ {expression} }}}}")) == repr(expected)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{{ total }} on {{ day }}\n", "10.50 on 2026-01-02\n"),
        ("{{ 1 < 2 }} {{ 100 / 0.1 }} {{ -0.0 }}\n", "true 1000 0.0\n"),
        ("{% for r in rows %}{{ loop.index }}{{ r.n }}{% endfor %}", "1a2b"),
        ("{% if total > 1 %}{{ total }}{% endif %}", "10.50"),
        ("{#1} {{ '{{' }} <&>", "{#1} {{ <&>"),
        ("x{{ 's' if total < 1 }}", "x"),
    ],
)
def test_anything_more_gives_text(source, expected):
    assert value_of(source) == expected


@pytest.mark.parametrize("data", ["{{ 7*7 }}", "ab{{c", '"x"', "{% if %}", "[1]", "007"])
@pytest.mark.parametrize("source", ["{{ data }}", "{{ data | trim }}", "{{ '' }}{{ data }}"])
def test_data_is_never_rendered_or_parsed(source, data):
    assert value_of(source, data=data) == data


@pytest.mark.parametrize(
    ("expression", "said"),
    [
        *((f"text {how} 100", "cannot compare the text") for how in ("==", "!=", "<", ">=")),
        ("100 in [text]", "cannot compare"),
        ("[text] == [100]", "cannot compare"),
        ("text is eq 100", "cannot compare"),
        ("rows | selectattr('n', 'equalto', 1)", "cannot compare"),
        ("day == '2026-01-02'", "cannot compare the date"),
        ("text > '9'", "letter by letter"),
        ("text * 2", "cannot work out"),
        ("text + text", "adding or joining"),
        ("'abc' | int", "abc"),
        ("'1,234' | number", "1,234"),
        ("text | extract('x')", "no match"),
        ("text | totp", "seed"),
        ("1 / 0", "divide by zero"),
        ("skipped ~ ''", "null"),
        ("skipped | upper", "null"),
        ("skipped.name", "null"),
        ("[skipped] | join", "null"),
        ("skipped + 1", "null"),
        ("'%s' | format(skipped)", "null"),
        ("'{}'.format(skipped)", "null"),
        ("row.keys", 'no column or key "keys"'),
        ("[row.absent]", "no column"),
        ("rows | map(attribute='absent')", "no column"),
        ("rows[2]", "no item 2"),
        ("[] | first", "empty"),
        ("absent", "absent"),
        ("absent | upper", "absent"),
        ("text.__class__", "no part"),
        ("day.__class__", "no part"),
        ("rows.append(1)", "no method"),
        ("'{0.__class__}'.format(text)", "cannot be worked out"),
    ],
)
def test_what_would_be_a_silent_surprise_fails_with_its_place(expression, said):
    with pytest.raises(Failed, match=said) as caught:
        value_of(f"{{{{ {expression} }}}}")
    assert caught.value.at == AT


@pytest.mark.parametrize("name", ["skipped", "rows", "row"])
@pytest.mark.parametrize("source", ["{{ NAME }}", "a {{ NAME }}", "a {{ (NAME) }}"])
def test_null_lists_and_mappings_never_become_text(source, name):
    with pytest.raises(Failed, match="cannot be used as text") as caught:
        templates.render_text(templates.parse(source.replace("NAME", name), AT), VARIABLES)
    assert caught.value.at == AT


@pytest.mark.parametrize(
    "source",
    [
        "{{ 'a' * 10**10 }}",
        "{{ [1] * 10**10 }}",
        "{{ [['a' * 10**6] * 5] * 5 }}",
        "{{ 9**(9**9) }}",
        "{{ 9**9**9**9**9 }}",
        "{{ 1e999999999 }}x",
        "{{ 1e999999999 | int }}",
        "{{ range(1e999999999) }}",
        "{{ rows[1e999999999] }}",
        "{{ range(10**10) }}",
        "{{ 'a'.ljust(10**10) }}",
        "{{ 'a' | center(10**10) }}",
        "{{ 'a' | indent(10**10) }}",
        "{{ [1] | batch(10**10, 0) }}",
        "{{ '%9999999999d' % 1 }}",
        "{{ '{:9999999999}'.format(1) }}",
        "{{ ('a' * 10**6) | replace('a', 'a' * 10**6) }}",
        "{{ range(1000) | join('a' * 10**6) }}",
        "{{ range(1000) | map('center', 10**6) }}",
        "{% for a in range(1000) %}{{ 'a' * 10**6 }}{% endfor %}",
        "{% set r = range(10**5) %}{% for a in r %}{% for b in r %}{% endfor %}{% endfor %}",
        "{% set a = 'a' * 10**4 %}" + "{% set a = [a, a] %}" * 40 + "{{ a }}",
        "{% set a = 'aa' %}" + "{% set a = a ~ a %}" * 40,
    ],
    ids=lambda source: source[:40],
)
def test_a_huge_value_is_refused_by_naming_the_limit(source):
    with pytest.raises(Failed, match="limit"):
        value_of(source)


@pytest.mark.parametrize("value", ["no", "", 1, None, []])
def test_only_a_boolean_decides(value):
    with pytest.raises(Failed, match="must give true or false"):
        templates.decide(templates.parse("{{ a }}", AT), {"a": value})


@pytest.mark.parametrize(
    "seed", [SEED, "jbsw y3dp ehpk 3pxp " * 2, f"otpauth://totp/a?secret={SEED}"]
)
def test_a_one_time_code_is_made_when_it_is_rendered(seed):
    before = time.time()
    code = value_of("{{ seed | totp }}", seed=seed)
    assert code in {pyotp.TOTP(SEED).at(int(moment)) for moment in (before, time.time())}


def test_a_compiled_template_never_keeps_an_old_code(monkeypatch):
    codes = iter(["111111", "222222"])
    monkeypatch.setattr(pyotp.TOTP, "at", lambda *_: next(codes))
    source = f"code {{{{ '{SEED}' | totp }}}}"
    assert [value_of(source), value_of(source)] == ["code 111111", "code 222222"]


@pytest.mark.parametrize(
    ("address", "settings"),
    [
        ("Shop%20(North):ap?secret=SEED&issuer=Shop", {}),
        ("ap?Secret=SEED&algorithm=sha1&image=x", {}),
        ("a#1?secret=SEED&algorithm=SHA256&digits=8", {"digest": hashlib.sha256, "digits": 8}),
        ("ap?period=60&secret=SEED", {"interval": 60}),
    ],
)
def test_an_address_gives_a_code_whatever_its_label(address, settings):
    before = time.time()
    code = value_of("{{ seed | totp }}", seed=f"otpauth://totp/{address.replace('SEED', SEED)}")
    maker = pyotp.TOTP(SEED, **settings)
    assert code in {maker.generate_otp(int(at) // maker.interval) for at in (before, time.time())}


@pytest.mark.parametrize("pattern", ["(a+)+$", "(a|aa)+$", "(a*)*c"])
def test_a_pattern_that_backtracks_comes_to_an_end(pattern):
    text = "a" * 60 + "b"
    with pytest.raises(Failed, match=r"did not finish|found no match"):
        value_of("{{ text | extract(pattern) }}", text=text, pattern=pattern)


def test_values_render_at_any_depth():
    value = {"a": (templates.parse("{{ total }}", AT), True, "{{ literal }}")}
    assert templates.render(value, VARIABLES) == {"a": [Decimal("10.50"), True, "{{ literal }}"]}
    assert templates.render_texts(value, VARIABLES) == {"a": ["10.50", True, "{{ literal }}"]}


def test_a_template_knows_its_expressions_and_their_variables():
    template = templates.parse("{{ a.b }}-{{ c * 1.10 ~ '}}' }}-{{- range(d) }}", AT)
    assert [(part.source, *part.names) for part in templates.expressions_in(template)] == [
        ("{{ a.b }}", "a"),
        ("{{ c * 1.10 ~ '}}' }}", "c"),
        ("{{ range(d) }}", "d"),
    ]
