"""recipe completion"""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

_SHELLS = {shell.name: shell for shell in (BashComplete, ZshComplete, FishComplete)}


@click.command()
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that makes a shell complete this command.

    \b
    bash, in ~/.bashrc:  eval "$(recipe completion bash)"
    zsh, in ~/.zshrc:    eval "$(recipe completion zsh)"
    fish, once:          recipe completion fish > ~/.config/fish/completions/recipe.fish
    """
    root = context.find_root().command
    click.echo(_SHELLS[shell](root, {}, "recipe", "_RECIPE_COMPLETE").source())
