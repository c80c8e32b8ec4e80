import base64
import html
import json
import re
import unicodedata
from io import BytesIO
from pathlib import Path
from urllib.parse import quote, quote_plus

import pytest
from PIL import Image, ImageChops

from runner.base.secrets import Secrets
from runner.engine.options import Options
from runner.evidence.events import Intent
from runner.evidence.screenshots import MASK_COLOUR
from runner.evidence.trace import read_trace
from runner.session.run_file import run_file
from tests.support.waiting import descendants

# Every spelling but base64 keeps the letters and digits, so a search for those finds them all.
CORE = "Zq81mark"
MARKER = f'{CORE}"<&é /+77wy'
SIGN_IN = """
inputs:
  password: {secret: true}
apps:
  it: %s
steps:
  - {act: fill, target: Password, value: "{{ password }}"}
  - {act: click, target: Sign in, expect: {text: {contains: Hello}}, commit: true}
  - {observe: {text: {contains: Hello}}, as: greeting, screenshot: greeting}
  - {observe: {role: window}, read: %s, as: address}
  - {observe: {role: window}, read: tree, as: tree}
  - {observe: {label: Token}, as: token}
  - {ask_human: "Is {{ token }} right?", id: right}
  - once: "greeted-{{ password }}"
    steps:
      - {act: click, target: Dropbox}
      - {act: click, target: "Hello {{ token }}!", timeout: 200ms, commit: true, expect: Bye}
"""


def traces_of(secret):
    raw = secret.encode()
    in_base64 = (base64.b64encode(bytes(shift) + raw)[4:12] for shift in range(3))
    return [raw[: len(CORE)], *in_base64]


def has_green(image):
    red, green, blue = image.convert("RGB").split()
    return ImageChops.subtract(green, ImageChops.lighter(red, blue)).getextrema()[1] > 120


def pictures_in(run_dir):
    kept = [Image.open(path) for path in sorted(run_dir.rglob("*.png"))]
    report = (run_dir / "report.html").read_text()
    embedded = re.findall(r"data:image/(?:png|jpeg|webp);base64,([\w+/=]+)", report)
    return kept, [Image.open(BytesIO(base64.b64decode(data))) for data in embedded]


def files_showing(folder, traces):
    files = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".yaml"]
    assert files
    return [path.name for path in files if any(trace in path.read_bytes() for trace in traces)]


@pytest.mark.parametrize("account", ["html", "gtk3", "gtk4"], indirect=True)
def test_a_password_is_in_no_file_output_or_picture(cli, write, account, tmp_path):
    recipe = write(SIGN_IN % (account.entry, "url" if account.toolkit == "html" else "title"))
    flags = "--json", "--junit", "junit.xml", "--screens", "all", "--answer", "right=yes"
    done = cli("run", recipe, "-i", f"password={MARKER}", *flags)
    assert (done.returncode, account.received()) == (1, [MARKER, "Dropbox"]), done.stderr
    assert "Hello «secret" in done.stderr
    traces = traces_of(MARKER)
    assert not [trace for trace in traces if trace.decode() in done.stdout + done.stderr]
    assert not files_showing(tmp_path, traces)
    kept, embedded = pictures_in(Path(json.loads(done.stdout)["run_dir"]))
    assert len(kept) > 5 and embedded
    assert not any(map(has_green, kept + embedded))
    assert MASK_COLOUR in [colour for _, colour in kept[-1].getcolors(1 << 24)]


@pytest.mark.parametrize("account", ["html", "gtk3"], indirect=True)
def test_what_goes_into_a_password_field_is_a_secret_unasked(run, account, tmp_path):
    """The first picture shows that the search for green would notice a text left visible."""
    result = run(
        f"""
        inputs: {{word: {{}}}}
        apps: {{it: {account.entry}}}
        steps:
          - {{act: fill, target: Token, value: visible}}
          - {{observe: {{role: window}}, screenshot: first}}
          - {{act: focus, target: {{label: Password}}}}
          - {{act: type, value: "{{{{ word }}}}"}}
          - {{act: click, target: Sign in, expect: {{text: {{contains: Hello}}}}}}
          - {{observe: {{label: Token}}, as: token}}
        outputs: {{token: "{{{{ token }}}}"}}
        """,
        {"word": MARKER},
    )
    assert (result.outputs, account.received()) == ({"token": "«secret»"}, [MARKER])
    assert not files_showing(tmp_path, traces_of(MARKER))
    assert [has_green(picture) for picture in pictures_in(result.run_dir)[0]] == [True, False]


@pytest.mark.parametrize("secret", [MARKER, "a\\b'c\td 😀 9", "Cafe\u0301-1234"])
@pytest.mark.parametrize(
    "spell",
    [
        *(str, repr, ascii, quote, quote_plus, json.dumps, html.escape, str.upper),
        lambda text: quote(quote(text)),
        lambda text: json.dumps(json.dumps(text, ensure_ascii=False), ensure_ascii=False),
        lambda text: repr(text.encode()),
        lambda text: unicodedata.normalize("NFC", " ".join(text.split())),
        lambda text: base64.b64encode(f"me:{text}".encode()).decode(),
        lambda text: base64.urlsafe_b64encode(f"user:{text}".encode()).decode(),
    ],
)
def test_a_secret_is_known_in_every_spelling(secret, spell):
    secrets = Secrets()
    secrets.add(secret)
    assert re.fullmatch(
        r"before .{0,7}«secret».{0,4} after", secrets.redact(f"before {spell(secret)} after")
    )


@pytest.mark.parametrize(
    ("secret", "steps"),
    [
        ("Zq81mark", "{fail: '{{ key | reverse }}'}"),
        ("Zq81mark", "{set: {n: '{{ key[:6] | number }}'}}"),
        ("Zq81mark", "{act: run, value: [sh, -c, 'echo $0; exit 1', '{{ key }}']}"),
        ("head\nZq81mark\ntail", "{act: run, value: [sh, -c, 'echo \"$0\"; exit 1', '{{ key }}']}"),
        ("Zq81mark", "{act: press, value: '{{ key }}'}"),
        ("Zq81mark", "{observe: Field, as: e}, {set: {out: '{{ e | reverse }}'}}"),
        ("481516", "{observe: Echo, as: e}, {set: {out: '{{ e[5:] | number }}'}}"),
    ],
)
def test_what_is_computed_from_a_secret_or_echoes_it_is_hidden(play, app, tmp_path, secret, steps):
    app.show("Field", "textbox", value=secret)
    app.show("Echo", "status", value=f"Your {secret}")
    recipe = f"inputs: {{key: {{secret: true}}}}\nsteps: [{{set: {{out: x}}}}, {steps}]\n"
    result = play(recipe + "outputs: {out: '{{ out }}'}", {"key": secret})
    assert "«secret" in str(result) or "cause is hidden" in str(result)
    assert not files_showing(tmp_path, [b"Zq81ma", b"kram18qZ", b"481516"])


@pytest.mark.parametrize("weak", ["password", "secret", "shop", "role", "recipe", "done", "a", "1"])
def test_a_weak_password_leaves_the_runs_own_records_whole(play, app, weak):
    app.show("Password", "textbox", password=True)
    result = play(
        """
        inputs: {password: {secret: true}, total: {type: number, default: "2.5"}}
        steps: [{act: fill, target: {role: textbox, label: Password}, value: "{{ password }}"}]
        outputs: {role: clerk}
        """,
        {"password": weak},
    )
    start, *events, end = read_trace(result.run_dir)
    [intent] = [event for event in events if isinstance(event, Intent)]
    assert (intent.app, intent.target) == ("shop", {"role": "textbox", "label": "Password"})
    assert (Path(start.recipe).exists(), end.status, end.outputs) == (
        True,
        "passed",
        {"role": "clerk"},
    )
    again = play.again(result, {"password": weak})
    assert (again.status, app.received) == ("passed", [("fill", "Password", weak)] * 2)


def test_the_crash_file_holds_no_secret(app, write, tmp_path):
    def crash(action, deadline):
        raise ValueError(action, action.text.encode())

    app.show("Key", "textbox")
    app.prepare = crash
    recipe = write("""
        inputs: {key: {secret: true}}
        apps: {shop: {url: "http://fake.test/"}}
        steps: [{act: fill, target: Key, value: "{{ key }}"}]""")
    result = run_file(recipe, {"key": MARKER}, Options(), app)
    assert "ValueError" in (result.run_dir / "crash.txt").read_text()
    assert not files_showing(tmp_path, traces_of(MARKER))


def test_the_models_key_reaches_no_program_browser_or_app(cli, write, account, site):
    launch = account.entry[:-1] + ", home: user}"
    recipe = write(f"""
        inputs: {{key: {{env: ANTHROPIC_API_KEY}}}}
        apps:
          page: {{url: "{site.url}", serve: [sleep, "600"]}}
          it: {launch}
        steps:
          - {{expect: Dropbox}}
          - {{expect: Dropbox, app: it}}
          - ask_human: Look for {{{{ key }}}}""")
    keys = {"ANTHROPIC_API_KEY": CORE, "OPENAI_API_KEY": CORE}
    process = cli.start("run", recipe, "--ask", "web", env=keys)
    assert CORE not in next(line for line in process.stderr if "Look for" in line)
    seen = {}
    for pid, _ in descendants(process.pid):
        folder = Path(f"/proc/{pid}")
        try:
            seen[(folder / "cmdline").read_text()] = (folder / "environ").read_bytes()
        except OSError:
            continue
    process.terminate()
    process.wait(60)
    for program in ("chrom", "account_app.py", "sleep"):
        environments = [found for command, found in seen.items() if program in command]
        assert environments and CORE.encode() not in b"".join(environments), program
