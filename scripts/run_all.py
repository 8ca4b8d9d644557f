"""Measure every solver, and write CSV files and figures. Takes the flags of `guessbench run`."""

import sys


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - any Python may be asked to run this script
        sys.exit("guessbench needs Python 3.11 or newer.")
    import shlex
    import subprocess
    import tomllib
    from importlib import metadata
    from pathlib import Path

    root = Path(__file__).resolve().parent.parent
    settings = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))
    required = settings["project"]["dependencies"]
    names = (each.partition(">")[0] for each in required if ";" not in each)  # of every system
    if missing := [name for name in names if not list(metadata.distributions(name=name))]:
        quote = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
        install = quote([sys.executable, "-m", "pip", "install", "-e", str(root)])
        print(f"Missing {', '.join(missing)}. Install with: {install}", file=sys.stderr)
        return 2

    sys.path.insert(0, str(root))
    from experiments import cli

    return cli.main(["run", *sys.argv[1:]])


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:  # the imports are inside, so this covers them too
        sys.exit(130)
