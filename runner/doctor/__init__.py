"""What works on this machine, found by trying it."""

from runner.doctor.run_checks import examine
from runner.drivers.findings import install_command

__all__ = ["examine", "install_command"]
