from tests.conformance.order_form import OrderForm


def test_a_run_across_both_drivers_replays_after_its_recipe_is_deleted(run, cli, tmp_path):
    page, desktop = OrderForm("html", tmp_path), OrderForm("gtk3", tmp_path)
    first = run(f"""
        apps:
          page: {page.app}
          desktop: {desktop.app}
        steps:
          - {{observe: {{label: Reference}}, read: value, as: reference}}
          - {{act: click, target: Save, expect: {{text: {{contains: Saved 1}}}}}}
          - app: desktop
            steps:
              - {{act: fill, target: Customer, value: "{{{{ reference }}}}"}}
              - {{act: click, target: Save, expect: {{text: {{contains: Saved 1}}}}}}
    """)
    assert first.status == "passed", str(first.error)
    (tmp_path / "recipe.yaml").unlink()
    again = cli("replay", first.run_dir)
    assert (again.returncode, "departs" in again.stderr) == (0, False), again.stderr
    assert len(page.saved()) == 2
    assert [saved["customer"] for saved in desktop.saved()] == ["REF-007"] * 2
