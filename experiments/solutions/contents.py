"""Find the functions and programs in a user's file, whatever its language."""

from pathlib import Path

from experiments.solutions.blocks import MARKDOWN, NOTEBOOK, PROSE, blocks_of, read_code
from experiments.solutions.compiled import snippets
from experiments.solutions.compiled.registry import BY_LABEL, LANGUAGES, OTHERS
from experiments.solutions.found import Contents, UnreadableError
from experiments.solutions.python import reading as python
from experiments.solutions.python import sent_functions

BUILT_IN = (".py", *(f".{label}" for label in BY_LABEL))
FOREIGN = tuple(f".{label}" for label in OTHERS)
SCRIPTS = (".sh", ".bash", ".zsh", ".awk")  # these are solutions only under --program
SUFFIXES = (*BUILT_IN, *FOREIGN, *PROSE, NOTEBOOK)


def contents_of(
    path: Path,
    scratch: Path,
    beside: tuple[Path, ...] = (),
    wanted: str = "",
    flags: tuple[str, ...] = (),
) -> Contents:
    """Find the functions and programs in a file, without running it.

    A source file is in the language of its suffix. Any other file may hold code in several
    languages. `beside` has the author's other files, and `wanted` is the function or call that the
    user has asked to judge.
    """
    suffix = path.suffix.lower()
    if suffix == sent_functions.SUFFIX:
        return sent_functions.contents_of(path)
    if suffix in FOREIGN:
        return Contents(flaw=f"{OTHERS[suffix[1:]]} is not built in", needs_a_command=True)
    file = read_code(path)
    if not file.text.strip():
        return Contents()
    if file.text.startswith("{\\rtf"):
        raise UnreadableError("it is a rich text document; save the code as plain text")
    if suffix == ".py":
        return python.contents_of(file, beside, scratch, wanted)
    parts = [] if suffix in BUILT_IN else [python.contents_of(file, beside, scratch, wanted)]
    # Code that fits no language may be in one that we do not know, so it is a last resort.
    for snippet in sorted(snippets.snippets_of(file), key=lambda each: not each.is_certain):
        if snippet.is_certain or not any(part.functions for part in parts):
            parts.append(snippets.contents_of(snippet, path, beside, scratch, flags))
    for block in blocks_of(file.text, suffix) if suffix in MARKDOWN else ():
        if block.label in OTHERS:
            flaw = f"{OTHERS[block.label]} is not built in, so its code needs a file of its own"
            parts.append(Contents(flaw=flaw, needs_a_command=True))
    languages = {part.language for part in parts if part.names or part.functions or part.flaw}
    if suffix in (*MARKDOWN, NOTEBOOK) and not languages:
        labels = (block.label for block in blocks_of(file.text, suffix) if block.text.strip())
        languages = {python.LANGUAGE for label in labels if label.startswith("py")}
    flawed = next((part for part in parts if part.flaw), Contents())
    return Contents(
        tuple(sorted((f for part in parts for f in part.functions), key=lambda each: each.line)),
        languages.pop() if len(languages) == 1 else None,
        tuple(name for part in parts for name in part.names),
        flawed.flaw,
        any(part.names_the_solver for part in parts),
        flawed.needs_a_command,
    )


def is_source(path: Path) -> bool:
    return path.suffix.lower() in (*BUILT_IN, *FOREIGN)


def toolchain_versions(language: str) -> dict[str, str]:
    tools = LANGUAGES[language].tools if language in LANGUAGES else ()
    return {tool.name: tool.version() for tool in tools}
