"""Whether a browser starts and shows a page, as it would in a run."""

import re
import shutil
import subprocess
import sys
from contextlib import closing
from urllib.parse import quote

from runner.base.clock import Deadline
from runner.base.errors import Unavailable
from runner.drivers.browser.host import BrowserHost
from runner.drivers.findings import Finding, attempt, require
from runner.ui.app_configs import BrowserConfig

_SECONDS = 60
_PAGE = "<title>no script ran</title><script>document.title = 'a script ran'</script>"
_PACKAGES = {"libatomic.so.1": "libatomic1", "libstdc++.so.6": "libstdc++6"}


def try_browser() -> Finding:
    return attempt("browser", _show_page)


def _show_page() -> str:
    deadline = Deadline.after(_SECONDS)
    app = BrowserConfig(name="doctor", url=f"data:text/html,{quote(_PAGE)}")
    with closing(BrowserHost(dict)) as host:
        try:
            driver = host.open(app, deadline)
        except Unavailable:
            _require_playwrights_libraries()
            raise
        with closing(driver):
            if driver.window(deadline).title != "a script ran":
                raise Unavailable("Chromium started, but ran no script", "check its policies")
    return "Chromium starts, loads a page and runs its script"


def _require_playwrights_libraries() -> None:
    """Playwright brings a Node.js of its own, but not the libraries that Node.js loads."""
    argv = [sys.executable, "-m", "playwright", "--version"]
    said = subprocess.run(argv, capture_output=True, text=True, errors="replace", check=False)
    lacking = re.findall(r"loading shared libraries: (?:[^:]*/)?([^:\s]+)", said.stderr)
    absent = {name: _PACKAGES[name] for name in lacking if name in _PACKAGES}
    if absent and not shutil.which("chromium"):
        absent["chromium"] = "chromium"
    require(absent)
