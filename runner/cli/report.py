"""recipe report"""

from pathlib import Path

import click

from runner.base.errors import Invalid, Unavailable


@click.command()
@click.argument("run_dir", type=click.Path(file_okay=False, path_type=Path))
def command(run_dir: Path) -> None:
    """Write a run's HTML report again, also for a run that was killed."""
    from runner.evidence.report import write_report

    try:
        click.echo(write_report(run_dir))
    except OSError as error:
        raise Unavailable(
            f"cannot write the report in {run_dir}: {error.strerror}",
            "free some space, or copy the folder to a place that you can write to",
        ) from error
    except (TypeError, ValueError, AttributeError, ArithmeticError) as cause:
        raise Invalid(
            f"the trace in {run_dir} has a value of the wrong kind",
            "it was edited or damaged; schemas/trace.schema.json says what each event holds",
        ) from cause
