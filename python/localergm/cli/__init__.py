"""The `localergm` command."""

from localergm.cli.fit import main as main
