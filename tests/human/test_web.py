import re
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from io import BytesIO
from urllib.parse import urlencode, urlsplit

import pytest
from PIL import Image

from runner.base.clock import Deadline
from runner.evidence.screenshots import MASK_COLOUR
from runner.human import web
from runner.human.questions import Question
from tests.support.waiting import eventually

LINK = re.compile(r"http://127\.0\.0\.1:\d+/[\w-]{32}/")


def request(url, form=None, **headers):
    parts = urlsplit(url)
    connection = HTTPConnection(parts.netloc, timeout=30)
    connection.request("POST" if form else "GET", parts.path, form and urlencode(form), headers)
    reply = connection.getresponse()
    return reply.status, reply.read()


def link_from(process):
    return next(found[0] for line in process.stderr if (found := LINK.search(line)))


@pytest.fixture
def asking(monkeypatch):
    """Opens a question. Gives the link, the question's id, and the answer to come."""
    said, route = [], web.WebPrompter()
    monkeypatch.setattr(web, "say", said.append)

    def ask(seconds=60):
        said.clear()
        question = Question(text="Pay?", kind="approval", picture=lambda: b"picture")
        answer = pool.submit(route.ask, question, Deadline.after(seconds))
        link = LINK.search(eventually(lambda: said)[0])[0]
        return link, request(link + "open")[1].decode(), answer

    with ThreadPoolExecutor(1) as pool:
        yield ask


def test_a_person_answers_every_kind_of_question_in_a_browser(cli, write, run, tmp_path):
    asker = write(
        """
        steps:
          - ask_human: Book <b>it</b>?
          - {ask_human: Which colour, as: colour, choices: [Red, '"Blue" & <i>']}
          - {ask_human: The code, as: code, secret: true}
          - {act: write, file: got.txt, value: "{{ colour }} {{ code }}"}
        """,
        "asker.yaml",
    )
    process = cli.start("run", asker, "--ask", "web")
    person = run(
        """
        inputs: {link: {}}
        timeout: 30s
        apps: {page: {url: "{{ link }}"}}
        steps:
          - expect: {role: heading, name: Book <b>it</b>?}
          - {act: click, target: "Yes, go on"}
          - {act: click, target: '"Blue" & <i>'}
          - {act: fill, target: {css: "[type=password]"}, value: Zoë-4411}
          - {act: click, target: {role: button, name: Answer}, expect: Your answer is in}
          - expect: {text: {contains: The run has ended}}
        """,
        {"link": link_from(process)},
    )
    assert person.status == "passed", str(person.error)
    assert (process.wait(60), "4411" in process.stderr.read()) == (0, False)
    assert (tmp_path / "got.txt").read_text().strip() == '"Blue" & <i> Zoë-4411'


def test_the_picture_on_the_page_is_masked(run, site, monkeypatch):
    site.pages["/"] = '<input aria-label="PIN" type="password" value="4411">'
    pictures = []

    def visit(said):
        def answer(link=LINK.search(said)[0]):  # noqa: B008
            asked = request(link + "open")[1].decode()
            pictures.append(request(f"{link}{asked}.png")[1])
            request(link, {"question": asked, "answer": "no"})

        pool.submit(answer)

    monkeypatch.setattr(web, "say", visit)
    with ThreadPoolExecutor(1) as pool:
        steps = "[{expect: {label: PIN}}, {ask_human: Go on, timeout: 60s}]"
        result = run(
            f"apps: {{a: {{url: '{site.url}'}}}}\nsteps: {steps}", prompter=web.WebPrompter()
        )
    assert "the answer was no" in result.error.message
    assert Image.open(BytesIO(pictures[0])).getpixel((40, 18)) == MASK_COLOUR


def test_a_request_without_the_token_or_from_another_origin_changes_nothing(asking, site):
    link, asked, answer = asking()
    root, yes = link[: link.index("/", 8) + 1], {"question": asked, "answer": "yes"}
    wrong = link[:-2] + ("B/" if link.endswith("A/") else "A/")
    refused = [
        *(request(url, yes) for url in (root, wrong)),
        *(request(url) for url in (root, wrong, f"{wrong}{asked}.png", f"{root}open")),
        *(request(link, yes, Origin=origin) for origin in (site.url, "null")),
        request(link, yes, Host=f"shop.example:{urlsplit(link).port}"),
        request(link, {"question": asked, "answer": "maybe"}),
    ]
    assert all(status >= 400 and asked.encode() not in body for status, body in refused)
    assert request(link, yes | {"answer": "no"}, Origin=root[:-1])[0] == 200
    assert answer.result() == "no"


def test_an_answer_to_a_question_that_has_timed_out_does_not_go_to_the_next(asking):
    _, _, first = asking(0)
    assert first.result() is None
    link, earlier, second = asking()
    request(link, {"question": earlier, "answer": "yes"})
    assert second.result() == "yes"
    link, asked, third = asking()
    assert request(link, {"question": earlier, "answer": "yes"})[0] == 409
    request(link, {"question": asked, "answer": "no"})
    assert third.result() == "no"
