import csv
import json
import os
import pty
import signal
from xml.etree import ElementTree

import pytest

# No browser: each row appends to a file, which then says what was really done.
BOOK = """
    inputs:
      last_name: {}
      amount: {type: number}
      currency: {default: EUR}
    once: book-{{ last_name }}
    steps:
      - {fail: unknown supplier, if: last_name == "Unknown"}
      - act: write
        file: book.txt
        append: true
        value: "{{ last_name }} {{ amount }} {{ currency }};"
        commit: true
        expect: {file: book.txt, text: {contains: "{{ last_name }} "}}
    outputs: {doubled: "{{ amount * 2 }}"}
"""
ROWS = "Last Name ;AMOUNT;Note\nAcme;1,50;=SUM(A1)\nUnknown;2,00;\nCedar;-12,50;x\n"


@pytest.fixture
def batch(cli, write, tmp_path):
    def batch(*arguments, rows=ROWS, recipe=BOOK):
        (tmp_path / "rows.csv").write_text(rows)
        return cli("run", write(recipe), "--each", "rows.csv", *arguments)

    return batch


@pytest.fixture
def booked(tmp_path):
    book = tmp_path / "book.txt"
    return lambda: (
        sorted(filter(None, map(str.strip, book.read_text().split(";")))) if book.exists() else []
    )


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_dropped_total_and_an_unused_column_are_told(batch, booked):
    rows = "last name,amount,Currency code\nAcme,1,JPY\nBirch,2,JPY\n,3,\n"
    done = batch("--totals", "drop", rows=rows)
    assert booked() == ["Acme 1 EUR", "Birch 2 EUR"]
    assert "left out row 4" in done.stderr
    assert '"Currency code"' in done.stderr


def test_a_file_with_no_header_is_not_quoted(batch):
    done = batch(rows="alice,hunter2\nbob,other\n")
    assert "no column" in done.stderr
    assert "hunter2" not in done.stderr


def test_what_reading_assumed_is_in_the_console_and_the_summary(cli, write, tmp_path):
    (tmp_path / "rows.csv").write_bytes("last name;amount\nMüller;1\n".encode("cp1252"))
    (tmp_path / "more.env").write_bytes("CURRENCY=£\n".encode("cp1252"))
    done = cli("run", write(BOOK), "--each", "rows.csv", "--inputs", "more.env", "--out", "out")
    for name in ("rows.csv", "more.env"):
        assert f"warning: {name} is not UTF-8" in done.stderr
        assert f"{name} is not UTF-8" in (tmp_path / "out" / "report.html").read_text()


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_row_runs_and_a_second_run_resumes(batch, booked, tmp_path, jobs):
    flags = "--results", "out.csv", "--jobs", jobs, "--junit", "junit.xml", "--json"
    first = batch(*flags, "--out", "first")
    assert first.returncode == 1
    assert [run["status"] for run in json.loads(first.stdout)["runs"]] == [
        "passed",
        "failed",
        "passed",
    ]
    assert len(list(ElementTree.parse(tmp_path / "junit.xml").iter("testcase"))) == 3
    summary = (tmp_path / "first/report.html").read_text()
    for report in (tmp_path / "first").glob("*/report.html"):
        assert f"{report.parent.name}/report.html" in summary
    batch(*flags)
    assert booked() == ["Acme 1.50 EUR", "Cedar -12.50 EUR"]
    rows = table(tmp_path / "out.csv")
    assert [(row["status"], row["error"], row["doubled"]) for row in rows] == [
        ("skipped", "", "3.00"),
        ("failed", "unknown supplier", ""),
        ("skipped", "", "-25.00"),
    ]
    assert not rows[0]["Note"].startswith("=")


@pytest.mark.parametrize(
    ("rows", "flags", "told"),
    [
        ("last name,amount\nAcme,1\nBirch,lots\n", [], "rows.csv:3: input amount"),
        ("last name,amount\nAcme,1\nBirch,\n", [], "rows.csv:3: input amount has no value"),
        ("last name,amount,curency\nAcme,1,USD\n", [], '"curency"'),
        ("last name,amount,Amount\nAcme,1,2\n", [], "more than one column"),
        ("last name,amount,amount\nAcme,1,2\n", [], "more than one column"),
        ("last name,amount\nAcme,1\nBirch,2\n,3\n", [], "--totals drop"),
        ("who,what\nAcme,1\n", [], "no column"),
        (ROWS, ["-i", "amount=3"], "-i amount names the column"),
        (ROWS, ["--results", "rows.csv"], "would write over"),
        (ROWS, ["--shard", "3/2"], "--shard takes"),
    ],
)
def test_a_bad_row_or_flag_stops_the_batch_before_its_first_row(batch, booked, rows, flags, told):
    done = batch(*flags, rows=rows)
    assert (done.returncode, booked()) == (2, [])
    assert told in done.stderr


def test_shards_share_the_rows_out_and_warn_of_their_ledgers(batch, booked):
    rows = "last_name,amount\n" + "".join(f"N{n},1\n" for n in range(5))
    assert "RECIPE_LEDGER" in batch("--shard", "2/2", rows=rows).stderr
    assert booked() == ["N1 1 EUR", "N3 1 EUR"]
    assert "skipped" not in batch("--shard", "1/2", rows=rows).stderr
    assert len(booked()) == 5


def test_a_secret_column_is_in_no_record(batch, tmp_path):
    recipe = "inputs: {pin: {secret: true}}\nsteps: [{fail: 'bad {{ pin }}'}]"
    flags = "--results", "out.csv", "--junit", "junit.xml", "--json"
    done = batch(*flags, rows="pin,copy\nq7-zebra-1,q7-zebra-1\n", recipe=recipe)
    (tmp_path / "rows.csv").unlink()
    files = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert done.returncode == 1
    assert b"zebra" not in files + (done.stdout + done.stderr).encode()


def test_a_folder_runs_its_recipes_and_exits_with_the_worst(cli, write):
    write("inputs: {why: {}}\nsteps: [{fail: '{{ why }}'}]", "a.yaml")
    write("steps: [{act: run, value: [sleep, '60'], timeout: 50ms}]", "b.yaml")
    write("steps: [{set: {a: 1}}]", "c.yaml")
    done = cli("run", ".", "-i", "why=because", "--json")
    statuses = [run["status"] for run in json.loads(done.stdout)["runs"]]
    assert (done.returncode, statuses) == (3, ["failed", "uncertain", "passed"])


def test_a_batch_stops_when_what_it_needs_is_missing(batch, tmp_path):
    recipe = "inputs: {n: {}}\nsteps: [{act: run, value: [no-such-program-here]}]"
    done = batch("--results", "out.csv", rows="n\n1\n2\n3\n4\n5\n", recipe=recipe)
    statuses = [row["status"] for row in table(tmp_path / "out.csv")]
    assert (done.returncode, statuses) == (5, ["unavailable"] * 3 + ["not_run"] * 2)


PAGE = """<p id=seen></p><label>Name <input></label><button>Pay</button><script>
  seen.textContent = "Seen: " + (localStorage.name || "") + document.cookie + ".";
  document.querySelector("button").onclick = async () => {
    const body = localStorage.name = document.cookie = document.querySelector("input").value;
    await fetch("/pay", {method: "POST", body});
    seen.textContent = "Paid";
  };
</script>"""
PAY = """
    inputs: {name: {}}
    apps: {shop: {url: "URL"}}
    timeout: 1m
    once: pay-{{ name }}
    steps:
      - expect: "Seen: ."
      - {act: fill, target: Name, value: "{{ name }}"}
      - {act: click, target: Pay, commit: true, expect: Paid}
"""


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_rows_are_isolated_and_a_stopped_batch_pays_nobody_twice(cli, write, site, tmp_path, stop):
    site.pages["/"] = PAGE
    site.pages["/pay"] = lambda post: post.body in (b"c", b"d") and site.closing.wait() and ""
    (tmp_path / "rows.csv").write_text("name\n" + "\n".join("abcdef"))
    command = "run", write(PAY.replace("URL", site.url)), "--each", "rows.csv", "--jobs", 2
    process = cli.start(*command, "--results", "out.csv")
    site.wait_for_posts(4, timeout=120)
    process.send_signal(stop)
    # The pipes close only when the workers, which share them, have ended too.
    process.communicate(timeout=60)
    statuses = [row["status"] for row in table(tmp_path / "out.csv")]
    assert statuses == ["passed"] * 2 + ["uncertain"] * 2 + ["not_run"] * 2
    assert cli(*command, "--results", "out.csv").returncode == 3
    statuses = [row["status"] for row in table(tmp_path / "out.csv")]
    assert statuses == ["skipped"] * 2 + ["uncertain"] * 2 + ["passed"] * 2
    assert sorted(post.body.decode() for post in site.posts) == list("abcdef")


def test_a_worker_that_dies_is_replaced_and_its_row_is_not_handed_on(cli, write, site, tmp_path):
    site.pages["/"] = PAGE
    site.pages["/pay"] = lambda post: post.body in (b"a", b"b") and site.closing.wait() and ""
    (tmp_path / "rows.csv").write_text("name\na\nb\nc\n")
    recipe = write(PAY.replace("URL", site.url).replace("once: pay-{{ name }}", ""))
    process = cli.start("run", recipe, "--each", "rows.csv", "--jobs", 2, "--json")
    site.wait_for_posts(2, timeout=120)
    with open(f"/proc/{process.pid}/task/{process.pid}/children") as children:  # noqa: PTH123
        for pid in children.read().split():
            with open(f"/proc/{pid}/cmdline") as command:  # noqa: PTH123
                if "spawn_main" in command.read():
                    os.kill(int(pid), signal.SIGKILL)
    runs = json.loads(process.communicate(timeout=120)[0])["runs"]
    assert [run["status"] for run in runs] == ["uncertain", "uncertain", "passed"]
    assert sorted(post.body for post in site.posts) == [b"a", b"b", b"c"]


def test_a_worker_s_question_reaches_the_one_terminal(cli, write, tmp_path):
    (tmp_path / "rows.csv").write_text("name\nAcme\n")
    recipe = write("""
        inputs: {name: {}}
        steps:
          - {ask_human: "Which account?", as: account}
          - {act: write, file: answer.txt, value: "{{ account }}"}
    """)
    ours, theirs = pty.openpty()
    ends = {"stdin": theirs, "stderr": theirs}
    process = cli.start("run", recipe, "--each", "rows.csv", "--jobs", 2, **ends)
    os.close(theirs)
    shown = b""
    while b"Which account?" not in shown:
        shown += os.read(ours, 4096)
    os.write(ours, b"4711\n")
    with pytest.raises(OSError, match="Input/output"):
        while True:
            shown += os.read(ours, 4096)
    assert process.wait() == 0
    assert b"line 2: Acme: Which account?" in shown
    assert (tmp_path / "answer.txt").read_text().strip() == "4711"


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_answer_to_one_asking_approves_one_row(batch, jobs):
    recipe = "inputs: {n: {}}\nsteps: [{ask_human: 'Pay {{ n }}?', id: pay}]"
    flags = "--answer", "pay=yes", "--jobs", jobs, "--json"
    runs = json.loads(batch(*flags, rows="n\n1\n2\n3\n", recipe=recipe).stdout)["runs"]
    assert sorted(run["status"] for run in runs) == ["needs_human", "needs_human", "passed"]
