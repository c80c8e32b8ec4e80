"""What works on this machine, found by trying it."""

from runner.authoring.doctor.examining import examine
from runner.authoring.doctor.findings import install_command

__all__ = ["examine", "install_command"]
