"""What the sandbox lets checked code use: the installed tools and libraries, and no more."""

import os
import re
import shutil
import site
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from pkgutil import iter_modules

from experiments.solutions.blocks import rough_text
from experiments.solutions.compiled.registry import LANGUAGES
from experiments.solutions.program import split_command
from experiments.workers.confinement import Rights, confined
from experiments.workers.protocol import ROOT, module_command

_SYSTEM = """/usr /bin /sbin /lib /lib32 /lib64 /etc /proc /sys/devices/system/cpu /sys/fs/cgroup
    /dev/random /dev/urandom /nix/store /snap /home/linuxbrew/.linuxbrew /opt/homebrew /opt/local
    /System/Library /System/Cryptexes /System/Volumes/Preboot /Library /Applications /var/db
    /var/select"""
_DEVICES = (Path(os.devnull), Path("/dev/zero"))
_SETTINGS = ("PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "CC", "CXX", "PYENV_VERSION")
_LIBRARY_FOLDERS = (  # environment variables that name folders of libraries
    *("PYTHONPATH", "NODE_PATH", "LD_LIBRARY_PATH", "JAVA_HOME", "RUSTUP_HOME", "GOROOT"),
    *("DEVELOPER_DIR", "SDKROOT"),
)
_IMPORT_PATHS = ("PYTHONPATH", "NODE_PATH")
_UNCHANGED = b"as it was"
_OUR_SOLVERS = (ROOT / "solvers", ROOT / "guessbench.py")


def users_environment() -> dict[str, str]:
    """Return a copy of the environment variables, with PYTHONPATH and NODE_PATH made absolute.

    Relative paths would break in worker processes, which run in other folders.
    """
    given = dict(os.environ)
    for name in filter(given.get, _IMPORT_PATHS):
        folders = filter(None, given[name].split(os.pathsep))
        given[name] = os.pathsep.join(str(Path(folder).resolve()) for folder in folders)
    return given


def installed(
    targets: Iterable[Path], program: Sequence[str], with_our_solvers: bool, scratch: Path
) -> tuple[Rights, dict[str, str]]:
    """Return the sandbox rights that all students share, and their environment variables."""
    private = {path.resolve() for path in (Path.home(), Path.cwd(), scratch, *targets)}
    given = {"RUSTUP_HOME": str(Path.home() / ".rustup"), **users_environment()}
    environment = {name: given[name] for name in (*_SETTINGS, *_LIBRARY_FOLDERS) if name in given}
    libraries = [*_python_libraries(), *_folders_in(environment, _LIBRARY_FOLDERS)]
    tools = (tool for language in LANGUAGES.values() for tool in language.tools)
    words = [w for t in tools for w in split_command(given.get(t.variable, "")) or [t.name]]
    words += program
    exposing = _with_parents(private)
    roots = {path.resolve() for path in {*libraries, *_tools(words, exposing)}} - exposing
    roots |= {Path(name).resolve() for name in _SYSTEM.split()}
    roots |= {Path(word) for word in words if Path(word).is_absolute() and Path(word).exists()}
    ours = [ROOT / "experiments", *(_OUR_SOLVERS if with_our_solvers else ())]
    # Beside the guessbench that is running, another copy may be installed.
    copies = (library / path.name for library in _python_libraries() for path in _OUR_SOLVERS)
    solvers = {path.resolve() for path in (*_OUR_SOLVERS, *copies) if path.exists()}
    hidden = (private | solvers) - {Path("/")}
    packages = {
        n: path for n, path in _editable_packages() if path not in exposing and path.parent != ROOT
    }
    readable = _without(hidden, roots | {*packages.values()})

    # Importing from a folder takes the right to list it, and guessbench's folder may hold the
    # class's files. So our packages are imported through links in a folder of their own.
    (links := scratch / "ours").mkdir()
    for name, path in (packages | {path.name: path for path in ours}).items():
        (links / name).symlink_to(path)
    search = filter(None, (str(links), environment.get("PYTHONPATH")))
    environment |= {"PYTHONPATH": os.pathsep.join(search), "PYTHONUSERBASE": site.getuserbase()}
    listable = roots & {path.resolve() for path in libraries}
    return Rights((*readable, *ours, links), _DEVICES, (*listable,), bool(program)), environment


def importable_folders() -> list[Path]:
    """List the places outside the installed libraries from which checked code can import."""
    editable = (path for _, path in _editable_packages() if path.parent != ROOT)
    return [*_folders_in(users_environment(), _IMPORT_PATHS), *sorted(editable)]


def why_not_confined(rights: Rights, environment: Mapping[str, str], scratch: Path) -> str:
    """Test the sandbox, and return why it does not work, or "" if it does.

    A test process must be able to write where it is allowed to, and unable to change another file.
    """
    allowed, forbidden = scratch / "allowed" / "proof", scratch / "proof"
    allowed.parent.mkdir()
    forbidden.write_bytes(_UNCHANGED)
    mode = forbidden.stat().st_mode
    words = module_command("experiments.workers.proof", str(allowed), str(forbidden))
    start = partial(
        subprocess.run, cwd=allowed.parent, env=environment, capture_output=True, errors="replace"
    )
    try:
        done = confined(start, words, replace(rights, writable=(*rights.writable, allowed.parent)))
    except OSError as error:
        return str(error)
    if not allowed.exists():
        said = done.stderr.strip().rpartition("\n")[2]
        return f"Python does not start in the sandbox: {said}"
    if forbidden.read_bytes() != _UNCHANGED:
        return "the sandbox did not stop a forbidden write"
    return "the sandbox did not stop a forbidden chmod" * (forbidden.stat().st_mode != mode)


def _python_libraries() -> Iterator[Path]:
    yield from (Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib"))
    yield from map(Path, (*site.getsitepackages(), site.getusersitepackages()))


def _editable_packages() -> Iterator[tuple[str, Path]]:
    """Yield the name and path of each package that `pip install -e` has left outside the libraries.

    Only the package itself is taken, and not the project around it.
    """
    names = set[str]()
    for library in set(_python_libraries()):
        lines = (line for file in library.glob("*.pth") for line in rough_text(file).splitlines())
        folders = [str(library / line.rstrip()) for line in lines if line.strip()]
        names |= {module.name for module in iter_modules(folders)}
        for about in library.glob("*.dist-info"):
            if '"editable": true' in rough_text(about / "direct_url.json"):
                names |= set(rough_text(about / "top_level.txt").split())
    for name in names - sys.stdlib_module_names:
        with suppress(ImportError, ValueError):
            if spec := find_spec(name):
                places = spec.submodule_search_locations or filter(None, [spec.origin])
                for path in map(Path, list(places)[:1]):
                    yield name if path.is_dir() else path.name, path.resolve()


def _tools(words: Sequence[str], exposing: set[Path]) -> Iterator[Path]:
    """Yield the paths that Python and the tools named in `words` are installed in.

    The sandbox lets checked code read these. So of a virtual environment, or of a folder in
    `exposing` (those that hold something private), only parts such as bin and lib are yielded.
    """
    names = {*words, *re.findall(r"[^\s;&|()'\"]+", " ".join(words))}  # also inside `sh -c '...'`
    yield from (f for f in _folders_in(os.environ, ["PATH"]) if f.name in ("bin", "sbin", "shims"))
    for found in filter(None, (sys.executable, *map(shutil.which, names))):
        for tool in (Path(found).absolute(), Path(found).resolve()):
            yield tool
            if tool.parent.name in ("bin", "shims"):
                prefix = tool.parents[1]
                is_mixed = (prefix / "pyvenv.cfg").exists() or prefix.name == ".local"
                if is_mixed or prefix in exposing:
                    yield from (prefix / name for name in ("bin", "lib", "lib64", "pyvenv.cfg"))
                else:
                    yield prefix


def _folders_in(environment: Mapping[str, str], names: Iterable[str]) -> list[Path]:
    parts = (part for name in names for part in environment.get(name, "").split(os.pathsep))
    return [Path(part) for part in parts if Path(part).is_absolute()]


def _with_parents(paths: Iterable[Path]) -> set[Path]:
    return {each for path in paths for each in (path, *path.parents)}


def _without(hidden: set[Path], roots: set[Path]) -> Iterator[Path]:
    """Yield paths that cover everything under `roots` except the `hidden` paths.

    The sandbox cannot grant a folder and then deny a part of it. So a folder that holds a hidden
    path is replaced by its other children.
    """
    exposing = _with_parents(hidden)
    yield from roots - exposing
    for root in roots & exposing - hidden:
        yield from _without(hidden, {each for each in root.iterdir() if not each.is_symlink()})
