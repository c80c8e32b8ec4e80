"""What a command puts on standard output."""

import json

import click


def print_json(data: object) -> None:
    click.echo(json.dumps(data, indent=2))
