from textwrap import dedent, indent

import pytest

from tests.conformance.order_form import TOOLKITS, OrderForm

# The form shows this only after it has recorded all that came before.
_SAVE = """\
- act: click
  target: Save
  expect: {text: {contains: "Status: Saved %d"}}
"""


@pytest.fixture(params=TOOLKITS)
def form(request, tmp_path):
    return OrderForm(request.param, tmp_path)


@pytest.fixture
def drive(form, run):
    """Run each block of steps on the form, with a click on Save after each. Gives the outputs."""

    def drive(*blocks, outputs=""):
        steps = "".join(
            f"{dedent(block).strip()}\n{_SAVE % number}" for number, block in enumerate(blocks, 1)
        )
        wanted = ", ".join(f'{name}: "{{{{ {name} }}}}"' for name in outputs.split())
        result = run(
            f"apps:\n  form: {form.app}\nsteps:\n{indent(steps, '  ')}"
            + (f"outputs: {{{wanted}}}\n" if wanted else "")
        )
        assert result.status == "passed", str(result.error)
        return result.outputs

    return drive
