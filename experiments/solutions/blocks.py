"""Read a user's file, and split it into pieces that may be code, such as a notebook's cells."""

import io
import json
import re
import tokenize
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from html.parser import HTMLParser
from pathlib import Path

from experiments.solutions.found import UnreadableError
from experiments.text.display import format_sizes
from experiments.text.files import decode, encoding_of

MARKDOWN, NOTEBOOK = (".md", ".markdown"), ".ipynb"
HTML = (".html", ".htm")
PROSE = (*MARKDOWN, *HTML, ".txt", ".rst", ".org")
MOST_BYTES = 5_000_000
_PLAIN = ("text", "txt", "plain", "plaintext", "code")  # labels that name no language

_WRITES_A_FILE = re.compile(r"\s*%%(?:write)?file +(?P<a>(?:-a|--append) +)?(?P<file>\S*\w\S*) *\n")
_OPENS = re.compile(r"^\s*\{\s*$|[^{]\{\s*(//.*)?$")
_GOES_ON = re.compile(r"\s|$|[)\]]|\{\s*$|(else|elif|except|finally)\b")


@dataclass(frozen=True)
class Block:
    """A piece of a file that may be code: all of it, a Markdown block, or a notebook cell."""

    text: str
    label: str  # the language that its suffix or its fence names; empty if it may be anything
    above: int = 0  # lines that come before it in the file
    cell: int | None = None
    file: str = ""  # the file that a %%writefile cell is saved to, instead of being run
    is_appended: bool = False


@dataclass(frozen=True)
class CodeFile:
    path: Path
    text: str
    notes: tuple[str, ...]  # remarks for the user on its encoding

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()


def read_code(path: Path) -> CodeFile:
    try:
        if (size := path.stat().st_size) > MOST_BYTES:
            raise UnreadableError(f"it has {size:,} bytes, and the limit is 5 MB")
        content = path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"it cannot be opened: {error.strerror}") from None
    encoding = _declared_encoding(content) or encoding_of(content)
    usual = {"utf-8": (), "utf-8-sig": ("starts with a byte-order mark",)}
    notes = usual.get(encoding, (f"is not UTF-8; read as {encoding}",))
    text = decode(content, encoding)
    return CodeFile(path, _PageText(text).text if path.suffix.lower() in HTML else text, notes)


def rough_text(path: Path) -> str:
    """Read a file as UTF-8, well enough to search it for names. Return "" if that fails."""
    with suppress(OSError), path.open(encoding="utf-8", errors="replace") as file:
        return file.read(MOST_BYTES).replace("\0", "")
    return ""


class _PageText(HTMLParser):
    """Extracts the text of an HTML page. Spaces are kept, as they may be Python's indentation."""

    _LINES = ("br", "div", "p", "pre", "li", "tr", "h1", "h2", "h3", "h4", "title")
    _NOT_TEXT = ("script", "style")

    def __init__(self, page: str) -> None:
        super().__init__()
        self._pieces: list[str] = []
        self._is_text = True
        self.feed(page)
        self.close()
        self.text = without_odd_spaces("".join(self._pieces))

    def handle_data(self, data: str) -> None:
        self._pieces += [data] * self._is_text

    def handle_starttag(self, tag: str, attrs: object = None) -> None:
        self._is_text = tag not in self._NOT_TEXT
        if tag in self._LINES and not "".join(self._pieces[-1:]).endswith("\n"):
            self._pieces.append("\n")

    def handle_endtag(self, tag: str) -> None:
        self.handle_starttag(tag)
        self._is_text = True


def _declared_encoding(content: bytes) -> str:
    """Return the encoding that a line such as `# coding: latin-2` names, or else UTF-8.

    Return "" if the content is not valid in that encoding.
    """
    with suppress(SyntaxError, UnicodeError, LookupError):
        encoding, _ = tokenize.detect_encoding(io.BytesIO(content).readline)
        content.decode(encoding)
        return encoding
    return ""


def blocks_of(text: str, suffix: str) -> list[Block]:
    if suffix == NOTEBOOK:
        return _cells(text)
    if suffix in MARKDOWN:
        blocks = list(_fences(text))
        return [block for block in blocks if not _is_a_quotation(block, blocks)]
    return [Block(text, "" if suffix in PROSE else suffix.removeprefix("."))]


def _fences(text: str) -> Iterator[Block]:
    """Yield Markdown's fenced blocks, and the text between them, where code is often pasted too."""
    from markdown_it import MarkdownIt  # most files are not Markdown

    lines, done = text.split("\n"), 0
    for token in MarkdownIt("commonmark", {"html": False}).parse(text):
        if token.type == "fence" and token.map:
            yield Block("\n".join(lines[done : token.map[0]]), "", done)
            label = re.match(r"[{.\s]*([\w+#]*)", token.info.lower())
            assert label
            yield Block(token.content, "" if label[1] in _PLAIN else label[1], token.map[0] + 1)
            done = token.map[1]
    yield Block("\n".join(lines[done:]), "", done)


def _is_a_quotation(block: Block, blocks: list[Block]) -> bool:
    """Whether a Markdown block only repeats some lines of a longer block, as to explain them."""

    def lines(each: Block) -> str:
        return "".join(f"\n{line.strip()}" for line in each.text.split("\n") if line.strip())

    own = lines(block)
    is_an_import = own.startswith(("\nimport ", "\nfrom "))  # later blocks may need it
    others = (lines(each) for each in blocks if len(each.text) > len(block.text))
    return bool(own) and not is_an_import and any(own in other != own for other in others)


def _cell(code: str, above: int, number: int) -> Block:
    if not (magic := _WRITES_A_FILE.match(code)):
        return Block(code, "python", above, number)
    file = Path(magic["file"].strip("'\""))
    text = "\n" * magic[0].count("\n") + code[magic.end() :]
    return Block(
        text, file.suffix[1:].lower() or "data", above, number, file.name, bool(magic["a"])
    )


def _cells(text: str) -> list[Block]:
    blocks, above = [], 0
    try:
        notebook = json.loads(text)
        sheets = notebook.get("worksheets", [notebook])  # only format 3 has worksheets
        for number, cell in enumerate((c for sheet in sheets for c in sheet["cells"]), start=1):
            if cell["cell_type"] == "code":
                code = "".join(cell.get("source", cell.get("input"))).replace("\r\n", "\n")
                blocks.append(_cell(code, above, number))
                above += code.count("\n") + 1
    except json.JSONDecodeError as error:
        raise UnreadableError(f"not a notebook: {error.msg} (line {error.lineno})") from None
    except (KeyError, TypeError, AttributeError):
        raise UnreadableError("not a notebook: it has no list of cells") from None
    return blocks


def data_named(code: str) -> Callable[[Path], bool]:
    """Return a function that tells if `code` mentions a file: by name, by folder or as *.in."""
    names = set(re.split(r"['\"/\\\n]", code))
    return lambda path: not names.isdisjoint((path.name, path.parent.name, f"*{path.suffix}"))


def without_odd_spaces(text: str) -> str:
    """Replace or remove the Unicode spaces that web pages and chat programs put in pasted code."""
    return re.sub("[\u200b\ufeff]", "", re.sub("[\xa0\u3000]", " ", text))


@dataclass
class Chunk:
    """An unindented line with the indented lines below it. A chunk is all code or all prose.

    A chunk that opens a brace goes on until that brace closes.
    """

    above: int  # lines that come before it
    lines: list[str]
    is_braced: bool = False

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


def chunks_of(text: str) -> list[Chunk]:
    chunks: list[Chunk] = []
    depth = 0
    for number, line in enumerate(text.split("\n")):
        if not chunks or not (depth or _GOES_ON.match(line)):
            chunks.append(Chunk(number, []))
        chunks[-1].lines.append(line)
        if depth or _OPENS.search(line):
            chunks[-1].is_braced = True
            depth = max(0, depth + line.count("{") - line.count("}"))
    return chunks


def keep_only(kept: Iterable[Chunk], text: str) -> str:
    """Blank every line of the text outside these chunks, so that the line numbers stay the same."""
    lines = [""] * (text.count("\n") + 1)
    for chunk in kept:
        lines[chunk.above : chunk.above + len(chunk.lines)] = chunk.lines
    return "\n".join(lines)


def left_out_note(text: str, code: str, above: int) -> list[str]:
    """Return a note for the user on which lines of `text` were blanked in `code`, or [] if none.

    `above` is the number of lines that come before `text` in its file.
    """
    pairs = enumerate(zip(text.split("\n"), code.split("\n"), strict=True), start=above + 1)
    lost = [number for number, (old, new) in pairs if old.strip() and not new.strip()]
    return [f"left out lines that are not its code: {format_sizes(lost)}"] if lost else []
