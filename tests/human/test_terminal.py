import json
import os
import pty
import select
import signal
import termios

import pytest


class Terminal:
    """The real command on a pseudo-terminal, with its result on a pipe."""

    def __init__(self, cli, path, typed_ahead):
        self.keyboard, self.line = pty.openpty()
        self.shown = ""
        self._read_to = 0
        os.write(self.keyboard, typed_ahead)
        self.process = cli.start("run", path, "--json", stdin=self.line, stderr=self.line)

    def wait_for(self, text):
        while (found := self.shown.find(text, self._read_to)) < 0:
            assert select.select([self.keyboard], [], [], 60)[0], self.shown
            self.shown += os.read(self.keyboard, 65536).decode(errors="replace")
        self._read_to = found + len(text)

    def answer(self, prompt, text):
        self.wait_for(prompt)
        os.write(self.keyboard, text.encode())

    def result(self):
        self.wait_for("report")
        return json.loads(self.process.communicate(timeout=60)[0])

    @property
    def echoes(self):
        return bool(termios.tcgetattr(self.line)[3] & termios.ECHO)


@pytest.fixture
def terminal(cli, write):
    opened = []

    def start(recipe, typed_ahead=b""):
        opened.append(Terminal(cli, write(recipe), typed_ahead))
        return opened[-1]

    yield start
    for each in opened:
        os.close(each.keyboard)
        os.close(each.line)


def test_every_kind_of_question_is_answered_at_the_terminal(terminal, tmp_path):
    person = terminal(
        """
        steps:
          - ask_human: "Go on \\e[2J?"
          - {ask_human: Which colour, as: colour, choices: [Red, Blue]}
          - {ask_human: Which city, as: city}
          - {ask_human: The code, as: code, secret: true}
          - {act: write, file: got.txt, value: "{{ colour }} {{ city }} {{ code }}"}
        """
    )
    person.answer("yes or no: ", "perhaps\n")
    person.answer("yes or no: ", "y\n")
    person.answer("its number: ", "2\n")
    person.answer("answer: ", "Zürich\n")
    person.answer("(hidden): ", "k9-Tq44\n")
    result = person.result()
    assert (tmp_path / "got.txt").read_text().strip() == "Blue Zürich k9-Tq44"
    assert (
        "k9-Tq44" not in person.shown + (tmp_path / result["run_dir"] / "trace.jsonl").read_text()
    )
    assert "\x1b[2J" not in person.shown
    assert person.echoes


def test_a_yes_typed_before_the_question_is_no_answer_and_the_wait_has_an_end(terminal):
    person = terminal("steps: [{ask_human: Pay, timeout: 200ms}]", typed_ahead=b"yes\n")
    result = person.result()
    assert result["exit_code"] == 4
    assert "no answer came in 200ms" in result["error"]["message"]


def test_an_interrupt_at_a_hidden_answer_gives_the_terminal_back(terminal):
    person = terminal("steps: [{ask_human: The code, as: code, secret: true}]")
    person.answer("(hidden): ", "half")
    assert not person.echoes
    person.process.send_signal(signal.SIGINT)
    assert person.result()["exit_code"] == 130
    assert person.echoes


@pytest.mark.parametrize(
    ("flags", "said"), [((), "nobody is there"), (("--ask", "terminal"), "no answer came")]
)
def test_without_a_terminal_no_answer_is_assumed(cli, write, flags, said):
    done = cli("run", write("steps: [{ask_human: Pay}]"), *flags)
    assert (done.returncode, said in done.stderr) == (4, True)
