"""The promise on a real browser, judged by the POSTs that the server received."""

import json
import threading

import pytest

SHOP = """
<label>Supplier <input></label> <button>Pay</button> <p role=status></p> <p role=alert></p>
<script>
  const [status, alert] = document.querySelectorAll("p");
  document.querySelector("button").onclick = async () => {
    const body = document.querySelector("input").value;
    const answer = await (await fetch("/pay", {method: "POST", body})).text();
    status.textContent = answer == "Saved" ? answer : "";
    alert.textContent = answer == "Saved" ? "" : answer;
  };
</script>
"""
RECIPE = """
    inputs: {suppliers: {type: list, default: [Acme]}}
    apps: {shop: {url: "URL"}}
    steps:
      - for_each: suppliers
        as: supplier
        once: pay-{{ supplier }}
        on_error: continue
        steps:
          - {act: open, value: /, if: "RELOAD"}
          - {act: fill, target: Supplier, value: "{{ supplier }}"}
          - act: click
            target: Pay
            commit: true
            expect: Saved
            fails_if: Unknown supplier
            timeout: TIMEOUT
"""


@pytest.fixture
def recipe(site, write):
    site.pages |= {"/": SHOP, "/pay": "Saved"}

    def recipe(reload="1 == 1", timeout="20s"):
        text = RECIPE.replace("URL", site.url).replace("RELOAD", reload)
        return write(text.replace("TIMEOUT", timeout))

    return recipe


def paid(site):
    return [post.body.decode() for post in site.posts]


def test_a_reply_that_never_comes_is_one_post_through_reruns_and_replays(site, recipe, cli, run):
    site.pages["/pay"] = lambda _: site.closing.wait() and ""
    path = recipe(timeout="2s")
    first = run(path)
    assert first.status == "uncertain"
    told = str(first.error)
    assert 'click button "Pay" was sent' in told
    assert "recipe resolve pay-Acme --not-done" in told
    assert run(path).status == "uncertain"
    assert cli("replay", first.run_dir).returncode == 3
    [listed] = json.loads(cli("ledger", "--json").stdout)
    assert (listed["key"], listed["state"]) == ("pay-Acme", "uncertain")
    assert cli("resolve", "pay-Acme", "--done").returncode == 0
    assert run(path).skipped == ["pay-Acme"]
    assert paid(site) == ["Acme"]


def test_two_processes_with_one_key_post_once(site, recipe, cli):
    # Both have passed their first look at the ledger by the time either gets the page.
    both = threading.Barrier(2, timeout=60)
    site.pages["/"] = lambda _: (both.wait(), SHOP)[1]
    path = recipe(reload="1 == 2")
    processes = [cli.start("run", path) for _ in range(2)]
    for process in processes:
        process.communicate()
    assert sorted(process.returncode for process in processes) in ([0, 0], [0, 3])
    assert paid(site) == ["Acme"]


def test_a_key_cannot_be_resolved_while_its_taker_lives(site, recipe, cli, run):
    site.pages["/pay"] = lambda _: site.closing.wait() and ""
    taker = cli.start("run", recipe(timeout="2m"))
    site.wait_for_posts(1, timeout=120)
    refusal = cli("resolve", "pay-Acme", "--not-done")
    assert (refusal.returncode, "still alive" in refusal.stderr) == (4, True)
    taker.kill()
    taker.wait()
    assert cli("resolve", "pay-Acme", "--not-done").returncode == 0
    site.pages["/pay"] = "Saved"
    assert run(recipe()).status == "passed"
    assert paid(site) == ["Acme", "Acme"]


def test_a_message_left_by_the_row_before_proves_nothing(site, recipe, run):
    result = run(recipe(reload="1 == 2", timeout="2s"), {"suppliers": ["Acme", "Birch"]})
    assert result.status == "failed"
    assert "would prove nothing" in result.error.message
    assert paid(site) == ["Acme"]


def test_a_row_that_is_turned_down_is_the_only_one_tried_again(site, recipe, run):
    site.pages["/pay"] = lambda post: "Unknown supplier" if post.body == b"Birch" else "Saved"
    inputs = {"suppliers": ["Acme", "Birch", "Cedar"]}
    first = run(recipe(), inputs)
    assert (first.status, paid(site)) == ("failed", ["Acme", "Birch", "Cedar"])
    assert "Unknown supplier" in first.error.message
    assert run(recipe(), inputs).skipped == ["pay-Acme", "pay-Cedar"]
    assert paid(site)[3:] == ["Birch"]
