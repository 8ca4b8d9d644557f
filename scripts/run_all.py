"""Measure every solver, and write CSV files and figures. Takes the flags of `guessbench run`."""

import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 - an older Python can start this script
        sys.exit("guessbench needs Python 3.11 or newer.")
    import shlex
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    needed = (
        line.split(">")[0].replace("-", "_").removesuffix("_py") for line in project["dependencies"]
    )
    if missing := [name for name in needed if not find_spec(name)]:
        install = shlex.join([sys.executable, "-m", "pip", "install", "-e", str(ROOT)])
        print(f"Missing {', '.join(missing)}. Install with: {install}", file=sys.stderr)
        sys.exit(2)

    sys.path.insert(0, str(ROOT))
    from experiments.cli import main

    sys.exit(main(["run", *sys.argv[1:]]))
