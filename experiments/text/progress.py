"""Progress bars, for a terminal or a notebook. Import tqdm from here."""

import io
import sys
import threading
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

__all__ = ["IN_NOTEBOOK", "tqdm"]

# tqdm's own lock works between processes. From Python 3.14 that starts a helper process,
# which outlives a killed run and complains about it.
tqdm.set_lock(threading.RLock())
# tqdm's monitor thread would wait for ever for a lock that Ctrl-C left taken, and block the exit.
tqdm.monitor_interval = 0

IN_NOTEBOOK = "ipykernel" in sys.modules and hasattr(sys.stdout, "pub_thread")

if IN_NOTEBOOK and not TYPE_CHECKING:
    from IPython.display import Pretty, display

    class _NotebookBar(tqdm):
        """A progress bar for notebooks: one line of text, updated in place without ipywidgets."""

        def __init__(self, *arguments: Any, **options: Any) -> None:
            self._line = display(Pretty(""), display_id=True)
            super().__init__(*arguments, **options | {"file": io.StringIO(), "disable": False})

        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            self._line.update(Pretty(str(self) if msg is None else msg))

    tqdm = _NotebookBar
