"""recipe schema"""

import json

import click

from runner.base.bundled import bundled


def _names() -> list[str]:
    return sorted(path.name.split(".")[0] for path in bundled("schemas").glob("*.schema.json"))


@click.command()
@click.argument("name", type=click.Choice(_names()), default="recipe")
def command(name: str) -> None:
    """Print the JSON Schema of a recipe, or of a file that a run writes."""
    if name == "recipe":
        from runner.session.compiling import recipe_schema

        click.echo(json.dumps(recipe_schema(), indent=2, ensure_ascii=False).encode())
    else:
        click.echo((bundled("schemas") / f"{name}.schema.json").read_bytes(), nl=False)
