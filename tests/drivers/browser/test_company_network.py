"""`auth`, `headers`, `trust`, `proxy` and `timezone`, against real servers."""

import base64
import json
import shutil
import socket
import ssl
import subprocess
from contextlib import suppress

import pytest
import trustme

from runner.engine.options import Options
from runner.engine.recorded_run import RecordedRun
from runner.guard.policy import Chooser
from runner.session.replay import replay
from tests.support.h2_server import Http2Server
from tests.support.site import Reply, Site, hang_up
from tests.support.waiting import eventually

AUTH = "auth: {user: ap, password: gate-9f3k2}"
BASIC = "Basic " + base64.b64encode(b"ap:gate-9f3k2").decode()
CHALLENGE = Reply("Who is there?", 401, {"WWW-Authenticate": 'Basic realm="books"'})
FORM = "<form method=post action=/pay><button>Pay</button></form>"
PAY = "[{act: click, target: Pay, commit: true, expect: Received}]"


def guarded(page):
    return lambda request: page if request.headers.get("Authorization") == BASIC else CHALLENGE


def evidence(result):
    return b"".join(file.read_bytes() for file in result.run_dir.rglob("*") if file.is_file())


def advice(result):
    return " ".join(result.error.hints)


@pytest.fixture
def visit(run):
    def visit(url, keys, steps="[{expect: Hi}]", status="passed", **options):
        result = run(f'apps: {{web: {{url: "{url}", {keys}}}}}\nsteps: {steps}', **options)
        assert result.status == status, result.error
        return result

    return visit


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
def tls(authority, tmp_path):
    """A certificate for 127.0.0.1 alone, from the authority in ca.pem."""
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    return context


@pytest.fixture
def tls_site(tls):
    site = Site(tls)
    site.pages["/"] = f"<p>Hi</p>{FORM}"
    yield site
    site.close()


@pytest.fixture
def proxy(tmp_path):
    """Tinyproxy, which asks for a password, and lets only loopback through."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (tmp_path / "allowed").write_text("^127\\.0\\.0\\.1$\n^localhost$\n")
    (tmp_path / "proxy.conf").write_text(
        f'Port {port}\nListen 127.0.0.1\nBasicAuth px prox-7d1q8\nLogFile "{tmp_path}/proxy.log"\n'
        f'Filter "{tmp_path}/allowed"\nFilterDefaultDeny Yes\n'
    )

    def listens():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    argv = [shutil.which("tinyproxy"), "-d", "-c", tmp_path / "proxy.conf"]
    with subprocess.Popen(argv) as process:
        eventually(listens)
        yield f"127.0.0.1:{port}"
        process.kill()


def test_auth_and_headers_reach_their_origin_alone_and_stay_secret(visit, site, hosts):
    site.pages["/"] = guarded(f'<img src="{site.other_url}/asks">{FORM}')
    site.pages["/asks"] = CHALLENGE
    site.pages["/pay"] = guarded(Reply(status=307, headers={"Location": f"{site.other_url}/away"}))
    site.pages["/away"] = Reply(status=303, headers={"Location": f"{site.url}/back"})
    site.pages["/back"] = guarded("<h1>Received</h1><p>key-55ab1c")
    result = visit(site.url, f"{AUTH}, headers: {{X-Key: Bearer key-55ab1c}}", PAY)
    assert {"/asks", "/away", "/back"} <= {each.path for each in site.received}
    for request in site.received:
        if request.headers["Host"].startswith("localhost"):
            assert not {"X-Key", "Authorization"} & request.headers.keys(), request
        else:
            assert request.headers["X-Key"] == "Bearer key-55ab1c", request
    assert [each.path for each in site.posts] == ["/pay", "/away"]
    assert b"gate-9f3k2" not in evidence(result)
    assert b"key-55ab1c" not in evidence(result)
    again = replay(RecordedRun(result.run_dir, allow=[1]), {}, Options(), hosts)
    assert again.status == "passed", again.error


def test_an_app_without_headers_gets_none_of_another_s(run, site):
    site.pages["/a"] = site.pages["/b"] = "Hi"
    result = run(f"""
        apps:
          a: {{url: "{site.url}/a", headers: {{X-Key: Bearer key-55ab1c}}}}
          b: {{url: "{site.url}/b"}}
        steps: [{{expect: Hi}}, {{expect: Hi, app: b}}]
    """)
    assert result.status == "passed"
    pages = [each for each in site.received if each.path in site.pages]
    assert ["X-Key" in each.headers for each in pages] == [True, False]


@pytest.mark.parametrize("keys", ["", "auth: {user: ap, password: not-this-one}"])
def test_a_site_that_wants_authentication_names_the_key(visit, site, keys):
    site.pages["/"] = guarded("Hi")
    assert "`auth`" in advice(visit(site.url, keys, status="unavailable"))


def test_trust_adds_an_authority_and_leaves_checking_on(visit, tls_site):
    visit(tls_site.url, "trust: ca.pem", PAY)
    assert len(tls_site.posts) == 1
    wrong_name = visit(tls_site.other_url, "trust: ca.pem", status="unavailable")
    assert "another host name" in advice(wrong_name)
    assert "`trust`" in advice(visit(tls_site.url, "", status="unavailable"))


def test_a_profile_trusts_only_while_the_recipe_says_so(visit, tls_site):
    visit(tls_site.url, "profile: kept, trust: ca.pem")
    visit(tls_site.url, "profile: kept", status="unavailable")


def test_a_commit_is_sent_once_through_a_proxy_tls_and_authentication(
    visit, tls_site, proxy, tmp_path
):
    tls_site.keep_connections_open()
    tls_site.pages["/"], tls_site.pages["/pay"] = guarded(FORM), hang_up
    keys = f'trust: ca.pem, {AUTH}, proxy: {{server: "{proxy}", user: px, password: prox-7d1q8}}'
    result = visit(tls_site.url, keys, PAY, "uncertain")
    assert [each.headers["Authorization"] for each in tls_site.posts] == [BASIC]
    assert f"CONNECT 127.0.0.1:{tls_site.port}" in (tmp_path / "proxy.log").read_text()
    assert b"prox-7d1q8" not in evidence(result)


def test_a_proxy_s_password_is_for_the_proxy_alone(visit, site, proxy):
    site.pages["/"], site.pages["/asks"] = "Hi", CHALLENGE
    keys = f'proxy: {{server: "http://px:prox-7d1q8@{proxy}"}}'
    result = visit(site.url, keys, "[{act: open, value: /asks}]", "failed")
    assert "`auth`" in advice(result)
    assert all("tinyproxy" in each.headers["Via"] for each in site.received)
    assert not any("Authorization" in each.headers for each in site.received)
    assert b"prox-7d1q8" not in evidence(result)
    refused = visit(site.url, f'proxy: {{server: "{proxy}"}}', status="unavailable")
    assert "`proxy`" in advice(refused)


def test_a_commit_is_sent_once_over_http_2(visit, tls):
    with Http2Server(tls, FORM) as server:
        visit(server.url, "trust: ca.pem", PAY, "uncertain")
    assert server.posts == ["/pay"]


def test_a_slow_write_over_http_2_is_not_broken_off_by_the_next(visit, tls):
    script = """fetch('/slow', {method: 'POST'}).then(() => this.after('Received'));
        fetch('/note', {method: 'POST'})"""
    with Http2Server(tls, f'<p><button onclick="{script}">Pay</button>') as server:
        steps = PAY.replace("Received", "{text: {contains: Received}}")
        visit(server.url, "trust: ca.pem", steps)
    assert server.posts == ["/slow", "/note"]


def test_the_page_gets_its_time_zone(play, told):
    html = "<script>tell(new Date(0).getTimezoneOffset())</script><p>Hi"
    play(html, "- {expect: Hi}", app="timezone: Asia/Kolkata")
    assert told() == ["-330"]
    result = play(html, "- {expect: Hi}", app="timezone: Mars/Olympus", status="unavailable")
    assert "`timezone`" in advice(result)


@pytest.mark.parametrize(
    ("keys", "status", "said"),
    [
        ("trust: missing.pem", "unavailable", "cannot be read"),
        ("trust: recipe.yaml", "unavailable", "holds no certificate"),
        ("headers: {X Key: value}", "invalid", "name of a header"),
        ("headers: {Host: books}", "invalid", "cannot be given"),
        ("headers: {X-Key: " + json.dumps("one\r\ntwo") + "}", "invalid", "line break"),
        ("proxy: {server: no address}", "invalid", "not an address"),
        ("auth: {user: ap}", "invalid", "password"),
    ],
)
def test_a_bad_value_is_named_before_any_request(visit, site, keys, status, said):
    assert said in visit(site.url, keys, status=status).error.message
    assert not site.received


@pytest.mark.parametrize("key", ["auth", "headers", "trust", "proxy"])
def test_an_mcp_client_may_use_none_of_them(visit, site, key):
    values = {
        "auth": "{user: ap, password: gate-9f3k2}",
        "headers": "{X-Tenant: north}",
        "trust": "ca.pem",
        "proxy": f'{{server: "{site.url}"}}',
    }
    keys = f"{key}: {values[key]}"
    result = visit(site.url, keys, status="needs_human", chosen_by=Chooser.CLIENT)
    assert f"`{key}`" in result.error.message
    assert not site.received


def test_only_credentials_and_what_is_made_of_them_are_hidden(run, site):
    site.pages["/"] = "<h1>north okapi-4711</h1>"
    result = run(
        f"""
        inputs: {{pin: {{secret: true}}}}
        apps: {{a: {{url: "{site.url}", headers: {{X-Tenant: north, X-Api-Key: okapi-4711}}}}}}
        steps:
          - {{observe: {{role: heading}}, as: heading}}
          - act: evaluate
            value: "({{p}}) => p.toUpperCase()"
            with: {{p: "{{{{ pin }}}}"}}
            as: got
        outputs: {{heading: "{{{{ heading }}}}", got: "{{{{ got }}}}"}}
        """,
        {"pin": "zebra"},
    )
    assert result.outputs == {"heading": "north «password»", "got": "«secret»"}
