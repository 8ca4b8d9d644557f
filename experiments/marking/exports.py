"""Whose file is whose, in a folder that Canvas, Moodle, Blackboard or Gradescope has exported."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from experiments.solutions.blocks import rough_text
from experiments.solutions.files import ONLINE_TEXT
from experiments.text.files import decode

GRADESCOPE_NAMES = "submission_metadata.yml"
_CANVAS_SUFFIX = r"(-\d\d?|-[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})+(?=\.\w+$)"


@dataclass(frozen=True)
class Owner:
    """The person who handed in one file or folder of a download from Canvas, Moodle or the like."""

    key: str  # the same for everything that one person has handed in
    name: str
    id: str = ""  # the person's id, as the export writes it
    original: str = ""  # the file's name as it was handed in, if the system has changed that
    attempt: str = ""  # the date of the attempt, so that later attempts sort last
    is_late: bool = False
    # What else must agree in another export, beside name and id, for it to be the same person.
    context: str = ""


Owners = dict[Path, Owner]


def recognize(entries: Sequence[Path]) -> tuple[str, Owners]:
    """Return the course system, such as "Canvas", that named these paths, and each path's owner.

    More than half of the paths must follow that system's pattern. If none fits, return ("", {}).
    """
    systems: dict[str, Callable[[Sequence[Path]], Owners]] = {
        "Moodle": _moodle,
        "Blackboard": _blackboard,
        "Gradescope": _gradescope,
        "Canvas": _canvas,
    }
    for system, owners_of in systems.items():
        if 2 * len(owners := owners_of(entries)) > len(entries):
            return system, owners
    return "", {}


def _matches(pattern: str, entries: Sequence[Path]) -> dict[Path, re.Match[str]]:
    return {entry: match for entry in entries if (match := re.fullmatch(pattern, entry.name))}


def _moodle(entries: Sequence[Path]) -> Owners:
    """Return each path's owner, for Moodle's names such as NAME_ID_assignsubmission_file/….

    In a download without folders, the names end in …_file_ORIGINAL.
    """
    pattern = r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<original>.*)"
    return {
        entry: Owner(
            m["id"] or m["name"], m["name"], m["id"] or "", "" if entry.is_dir() else m["original"]
        )
        for entry, m in _matches(pattern, entries).items()
    }


def _blackboard(entries: Sequence[Path]) -> Owners:
    """Return each path's owner, for Blackboard's names: TITLE_USER_attempt_DATE_ORIGINAL.

    The word "attempt" may be in any language. Each attempt also has a receipt, which holds the
    student's name and any text that was typed in.
    """
    pattern = r"(?P<who>.+_.+)_[^_\d]+_(?P<date>\d{4}(?:-\d\d){5})(?:_(?P<original>.+)|\.txt)"
    matches = _matches(pattern, entries)
    whos = [m["who"] for m in matches.values()]
    title = os.path.commonprefix(whos).rpartition("_")[0] + "_"  # noqa: RUF071 - no paths
    originals, receipts = {}, {}
    for entry, m in matches.items():
        if not (original := m["original"]):
            receipt = _text(entry)
            is_page = re.search(r"<(p|br|div|pre)\b", receipt)
            original = ONLINE_TEXT + (".html" if is_page else ".txt")
            if named := re.match(r"[^:\n]+: *(.+) \((.+)\)$", receipt, re.M):
                receipts[m["who"]] = named.groups()
        originals[entry] = original
    owners = {}
    for entry, m in matches.items():
        # Without a receipt, where the title ends and the user's name begins is only a guess.
        guess, context = m["who"].removeprefix(title), m["who"] * (m["who"] not in receipts)
        name, user = receipts.get(m["who"], (guess, guess))
        owners[entry] = Owner(user, name, user, originals[entry], m["date"], context=context)
    return owners


def _gradescope(entries: Sequence[Path]) -> Owners:
    """Return the owner of each Gradescope folder submission_ID, with names from its YAML file."""
    if not (matches := _matches(r"submission_(\d+)", entries)):
        return {}
    import yaml

    names, ids = {}, {}
    with suppress(yaml.YAMLError, AttributeError, KeyError, TypeError):  # fall back on the ids
        # This loader makes only text, lists and dicts, whatever Ruby's tags ask for.
        records = yaml.load(_text(entries[0].with_name(GRADESCOPE_NAMES)), yaml.BaseLoader)
        for key, record in records.items():
            people = record[":submitters"]
            names[key] = " and ".join(person[":name"] for person in people)
            sids = [person.get(":sid", "").strip() for person in people]
            ids[key] = " and ".join(sids) if all(sids) else ""
    return {
        entry: Owner(m[1], names.get(entry.name) or entry.name, ids.get(entry.name) or m[1])
        for entry, m in matches.items()
    }


def _canvas(entries: Sequence[Path]) -> Owners:
    """Return each path's owner, for Canvas's names: NAME_[LATE_]ID_FILEID_ORIGINAL.

    Anonymous ones are [LATE_]anon_ID_…. Text that was typed into the site is in …_ID_text.html.
    """
    pattern = (
        r"(?:(?P<late>LATE_)?anon_(?P<anonymous>[a-zA-Z\d]+)"
        r"|(?P<name>[^A-Z .]+?{})(?P<mark>_LATE|[-_]late)?_(?P<id>\d+))_"
        r"(?:(?P<file>\d+)_(?P<original>.+)|(?:text|link)\.html)"
    )
    matches = _matches(pattern.format(""), entries)
    # A group's name may end in a number, as team_1 does. That shows if the first reading gives one
    # name several ids, one id to several files, or a tiny id where the second has a likelier one.
    numbered = _matches(pattern.format(r"_\d+"), entries)
    for name in {m["name"] for m in matches.values()}:
        own = {entry: m for entry, m in matches.items() if m["name"] == name}
        is_odd = len({m["id"] for m in own.values()}) > 1 or not _are_distinct_files(own)
        if own.keys() <= numbered.keys() and (
            is_odd or all(_is_a_groups_number(own[entry], numbered[entry]) for entry in own)
        ):
            matches |= {entry: numbered[entry] for entry in own}
    owners, names = {}, defaultdict(set)
    for entry, m in matches.items():
        key, is_late = m["id"] or m["anonymous"], bool(m["late"] or m["mark"])
        original = m["original"] or f"{ONLINE_TEXT}.html"
        owners[entry] = Owner(key, m["name"] or key, key, original, is_late=is_late)
        names[key].add(owners[entry].name)
    # Names such as lab_3_2026_ann.py fit the pattern too, but would all be one person's.
    is_sound = _are_distinct_files(matches) and all(len(each) == 1 for each in names.values())
    return _with_original_names(owners) if is_sound and (len(names) > 1 or len(owners) == 1) else {}


def _is_a_groups_number(first: re.Match[str], second: re.Match[str]) -> bool:
    """Whether a Canvas file such as red_1_501_9001_s.py belongs to a group red_1, and not to red.

    `first` reads the 1 as an id, and `second` as part of the name. The second wins if that id is
    under 100 and its own person's id is below its file's id, since a site has more files than
    people.
    """
    is_tiny = first["id"] is not None and int(first["id"]) < 100
    return is_tiny and (not second["file"] or int(second["id"]) < int(second["file"]))


def _are_distinct_files(matches: dict[Path, re.Match[str]]) -> bool:
    files = [m["file"] for m in matches.values() if m["file"]]
    return len(set(files)) == len(files)


def _with_original_names(owners: Owners) -> Owners:
    """Undo Canvas's renaming of a file that it has seen before, as of helper.py to helper-1.py.

    The new name stays if the old one would clash with another file, or if the code uses the new
    one.
    """
    plain = {entry: re.sub(_CANVAS_SUFFIX, "", owner.original) for entry, owner in owners.items()}
    counts, named = Counter((owners[e].key, name) for e, name in plain.items()), dict(owners)
    for entry, owner in owners.items():
        if plain[entry] != owner.original and counts[owner.key, plain[entry]] == 1:
            texts = (rough_text(each) for each, other in owners.items() if other.key == owner.key)
            if not any(Path(owner.original).stem in text for text in texts):
                named[entry] = replace(owner, original=plain[entry])
    return named


def _text(path: Path) -> str:
    with suppress(OSError):
        return decode(path.read_bytes())
    return ""
