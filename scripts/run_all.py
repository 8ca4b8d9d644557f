"""Measure every solver, and write CSV files and figures. Takes the flags of `guessbench run`."""

import shlex
import sys
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def missing_packages() -> "list[str]":
    import tomllib

    required = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    names = (requirement.partition(">")[0] for requirement in required)
    return [name for name in names if not list(metadata.distributions(name=name))]


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 - any Python may be asked to run this script
        sys.exit("guessbench needs Python 3.11 or newer.")
    if missing := missing_packages():
        install = shlex.join([sys.executable, "-m", "pip", "install", "-e", str(ROOT)])
        print(f"Missing {', '.join(missing)}. Install with: {install}", file=sys.stderr)
        sys.exit(2)

    sys.path.insert(0, str(ROOT))
    from experiments.cli import main

    sys.exit(main(["run", *sys.argv[1:]]))
