"""What a toolkit cannot offer gets a clear error, never a wrong answer."""


def test_gtk4_gaps_are_refused_and_its_leaks_are_closed(run, gaps):
    caught = 'timeout: 300ms, catch: [set: {%s: "{{ error.message }}"}]'
    steps = f"""
        - {{observe: {{role: window}}, as: text}}
        - {{act: click, target: First page, expect: Second page}}
        - expect: {{role: button, name: First page, exists: false}}
        - {{steps: [{{observe: {{role: table}}, read: table, as: rows}}], {caught % "table"}}}
        - {{steps: [{{expect: {{role: row, exists: false}}}}], {caught % "absent"}}}
        - {{steps: [{{act: select, target: {{role: combobox}}, value: Euro}}], {caught % "combo"}}}
        """
    names = ("text", "table", "absent", "combo")
    outputs = ", ".join(f'{name}: "{{{{ {name} }}}}"' for name in names)
    result = run(f"{gaps.recipe(steps)}outputs: {{{outputs}}}")
    assert result.status == "passed", str(result.error)
    assert result.outputs["text"] == "Entry First page"
    assert "does not expose the rows" in result.outputs["table"]
    assert "does not expose the rows" in result.outputs["absent"]
    assert "does not expose the options" in result.outputs["combo"]
