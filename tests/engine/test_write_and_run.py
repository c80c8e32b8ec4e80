import json
import sys

PYTHON = json.dumps(sys.executable)


def test_a_program_gets_arguments_as_they_are_and_no_shell(run):
    result = run(
        f"""
        inputs: {{text: {{}}}}
        steps:
          - act: run
            value: [{PYTHON}, -c, "import sys; print(sys.argv[1])", "{{{{ text }}}}"]
            as: said
        outputs: {{said: "{{{{ said }}}}"}}
        """,
        {"text": "$(echo no); {{ 7*7 }} 007"},
    )
    assert result.outputs == {"said": "$(echo no); {{ 7*7 }} 007"}


def test_a_program_that_exits_badly_fails_with_its_last_words(run):
    result = run(f"""steps: [{{act: run, value: [{PYTHON}, -c, "exit('no paper')"]}}]""")
    assert result.status == "failed"
    assert "exited with code 1" in result.error.message
    assert "no paper" in str(result.error)


def test_a_program_that_overruns_is_uncertain(run):
    result = run("steps: [{act: run, value: [sleep, '60'], timeout: 100ms}]")
    assert result.status == "uncertain"


def test_a_missing_program_is_unavailable(run):
    result = run("steps: [{act: run, value: [no-such-program-here]}]")
    assert result.exit_code == 5
    assert "nothing was sent" in result.error.hints


def test_rows_are_written_beside_the_recipe_and_read_back(run, tmp_path):
    result = run("""
        steps:
          - for_each: [007, 1.10]
            as: code
            steps:
              - {act: write, file: out/codes.csv, append: true, value: {Code: "{{ code }}"}}
          - expect: {file: out/codes.csv, text: {contains: "007"}}
          - {observe: {files: "out/*.csv"}, as: files}
          - {observe: {file: "{{ files[0] }}"}, read: table, as: rows}
        outputs: {rows: "{{ rows }}"}
    """)
    assert result.outputs == {"rows": [{"Code": "007"}, {"Code": "1.10"}]}
    assert (tmp_path / "out/codes.csv").read_text("utf-8-sig").split() == ["Code", "007", "1.10"]


def test_a_server_that_dies_is_reported_with_its_output(run):
    result = run(f"""
        apps:
          portal:
            url: "http://127.0.0.1:{{{{ port }}}}/"
            serve: [{PYTHON}, -c, "exit('no database')"]
        steps: [{{expect: Hello}}]
    """)
    assert result.status == "unavailable"
    assert "no database" in str(result.error)


def test_only_a_bare_tilde_is_the_home_folder(run, tmp_path, monkeypatch):
    (tmp_path / "~$book.txt").write_text("held")
    monkeypatch.setenv("HOME", str(tmp_path))
    result = run("""
        steps:
          - {observe: {file: ~$book.txt}, as: text}
          - {observe: {files: "~/*.txt"}, as: paths}
        outputs: {text: "{{ text }}", paths: "{{ paths }}"}
    """)
    assert result.outputs == {"text": "held", "paths": [str(tmp_path / "~$book.txt")]}
