import shutil
from textwrap import dedent, indent

import pytest

from runner.base.clock import Deadline
from runner.ui.app_configs import BrowserConfig
from runner.ui.targets import Target
from tests.support.waiting import eventually

# `tell(x)` reaches the server before the handler that calls it goes on.
PRELUDE = """<!doctype html><script>
function tell(what) {
  const request = new XMLHttpRequest();
  request.open("POST", "/told", false);
  request.send(String(what));
}
</script>"""


@pytest.fixture
def page(site):
    """Serves HTML, in which OTHER stands for the same server under another origin."""

    def page(html, path="/"):
        site.pages[path] = PRELUDE + html.replace("OTHER", site.other_url)

    return page


@pytest.fixture
def told(site):
    return lambda: [post.body.decode() for post in site.posts if post.path == "/told"]


@pytest.fixture
def play(run, site, page):
    """Runs steps on a page, and insists that they end as `status`."""

    def play(html, steps, *, status="passed", app="", outputs=(), inputs=None):
        if html is not None:
            page(html)
        declared = ", ".join(f"{name}: {{}}" for name in inputs or ())
        wanted = ", ".join(f'{name}: "{{{{ {name} }}}}"' for name in outputs)
        result = run(
            f'apps: {{web: {{url: "{site.url}/", {app}}}}}\n'
            + (f"inputs: {{{declared}}}\n" if inputs else "")
            + (f"outputs: {{{wanted}}}\n" if outputs else "")
            + f"steps:\n{indent(dedent(steps), '  ')}",
            inputs,
        )
        assert result.status == status, str(result.error)
        return result

    return play


@pytest.fixture
def attach(hosts):
    """Starts a Chromium as a person would, and gives its address for `cdp`."""
    browsers = []

    def attach(url="about:blank", folder=None):
        folder = folder or hosts.supervisor.temp_dir()
        flags = ["--headless", "--no-sandbox", "--disable-background-networking"]
        flags += ["--disable-component-update", "--remote-debugging-port=0"]
        argv = [shutil.which("chromium"), *flags, f"--user-data-dir={folder}", url]
        browsers.append(hosts.supervisor.spawn(argv, cwd=None, env=None))
        port_file = folder / "DevToolsActivePort"
        eventually(lambda: port_file.exists() and "\n" in port_file.read_text())
        return f"http://127.0.0.1:{port_file.read_text().split()[0]}"

    yield attach
    for browser in browsers:
        browser.stop()


class Opened:
    """The driver itself, for what a recipe cannot see."""

    def __init__(self, driver):
        self.driver = driver

    @property
    def soon(self):
        return Deadline.after(20)

    def find(self, target, **options):
        return self.driver.find(Target.from_data(target), self.soon, **options)

    def ids(self, target):
        found = self.find(target, limit=100)
        assert found.cut is None
        return [element.id for element in found.elements]

    def one(self, target):
        (element,) = self.find(target).elements
        return element


@pytest.fixture
def opened(hosts, site, page):
    drivers = []

    def opened(html):
        page(html)
        drivers.append(hosts.open(BrowserConfig(name="web", url=site.url), Deadline.after(60)))
        return Opened(drivers[-1])

    yield opened
    for driver in drivers:
        driver.close()
