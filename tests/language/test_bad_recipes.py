"""Each file in bad/ says what is wrong with it: `# ← message ‖ hint`, on the line at fault."""

from pathlib import Path

import pytest

from runner.language.diagnostics import BadRecipe
from runner.session.compiling import compile_file

BAD = sorted((Path(__file__).parent / "bad").glob("*.yaml"))


@pytest.mark.parametrize("path", BAD, ids=lambda path: path.stem)
def test_every_problem_is_reported_once_on_its_line_with_its_fix(path):
    expected = [
        (number, *(words.strip() for words in note.partition("‖")[::2]))
        for number, line in enumerate(path.read_text().splitlines(), 1)
        for note in line.split("←")[1:]
    ]
    with pytest.raises(BadRecipe) as caught:
        compile_file(path)
    unexpected = list(caught.value.diagnostics)
    for line, message, hint in expected:
        found = [
            problem
            for problem in unexpected
            if problem.at.line == line
            and message in problem.message
            and hint in "\n".join(problem.hints)
        ]
        assert found, f"line {line}: {message} ‖ {hint}\n" + "\n".join(map(str, unexpected))
        unexpected.remove(found[0])
    assert not "\n".join(map(str, unexpected))


@pytest.mark.parametrize(
    ("step", "word"),
    [
        ("{act: click, taget: Save}", "taget"),
        ("{act: clik, target: Save}", "clik"),
        ("{expect: {name: Größe, role: buton}}", "buton"),
        ('{fail: "totl is {{ totl }}"}', "totl }}"),
        ("{fail: Stop, if: 1 < totl}", "totl"),
        ("{fail: {{ x }}}", "{{ x"),
    ],
)
def test_the_caret_stands_under_the_word_at_fault(problems_of, step, word):
    (problem,) = problems_of(f"steps: [{step}]")
    _, line, caret, *_ = str(problem).splitlines()
    assert line[caret.index("^") :].startswith(word)
