"""recipe answer"""

import click

from runner.base.errors import Invalid
from runner.base.text import printable
from runner.batch.temporal import require_extra
from runner.cli.output import print_json


@click.command()
@click.argument("question_id", metavar="[ID", required=False)
@click.argument("text", metavar="ANSWER]", required=False)
@click.option("--temporal", required=True, metavar="ADDRESS", help="The server, as HOST:PORT.")
@click.option("--json", "as_json", is_flag=True, help="Print the list as objects.")
def command(question_id: str | None, text: str | None, temporal: str, as_json: bool) -> None:
    """List the questions that rows on Temporal are waiting on, or answer one."""
    require_extra()
    from runner.batch.temporal.questions import answer, list_waiting

    if question_id is not None:
        if text is None:
            raise Invalid(f"give the answer too: recipe answer --temporal {temporal} ID ANSWER")
        waiting, understood = answer(temporal, question_id, text)
        said = f"{waiting.asking.label}: {waiting.asking.text}\n  answered {understood}"
        click.echo(printable(said), err=True)
        return
    questions = list_waiting(temporal)
    if as_json:
        print_json([waiting.to_json() for waiting in questions])
        return
    for waiting in questions:
        asking = waiting.asking
        takes = " | ".join(asking.choices) or ("any text" if asking.kind == "text" else "yes | no")
        click.echo(printable(f"{waiting.id}  {asking.label}\n  {asking.text}\n  {takes}"))
    advice = f"answer one with: recipe answer --temporal {temporal} ID ANSWER"
    click.echo(advice if questions else "no question is waiting", err=True)
