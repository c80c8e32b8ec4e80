"""The desktop examples, on Debian's own applications, judged by the files that they leave."""


def left_by(run, recipes, name, inputs=None):
    result = run(recipes / f"{name}.yaml", inputs)
    assert result.status == "passed", str(result.error)
    output = recipes / "output"
    files = (path for path in output.rglob("*") if path.is_file())
    return {str(path.relative_to(output)): path.read_text("utf-8-sig") for path in files}


def test_mousepad_saves_the_note_through_two_modal_dialogs(run, recipes):
    note = "Zoë's order:\n  2 × 東京 tea"
    assert left_by(run, recipes, "mousepad", {"note": note}) == {"note.txt": note}


def test_featherpad_replaces_every_mention(run, recipes):
    assert left_by(run, recipes, "featherpad") == {
        "letter.txt": "To Kestrel Logistics\n\n"
        "From today, Kestrel Logistics may deliver at the north gate.\n"
    }


def test_the_calculator_works_the_sum(run, recipes):
    assert left_by(run, recipes, "calculator") == {"gross.csv": "net,gross\n1250,1487.5\n"}


def test_thunar_renames_the_scan(run, recipes):
    assert left_by(run, recipes, "thunar") == {"scans/INV-1042.txt": "Invoice INV-1042"}
