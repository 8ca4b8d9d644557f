"""Progress bars. Import tqdm from here."""

import threading

from tqdm import tqdm

__all__ = ["tqdm"]

# Its own lock is one between processes. From Python 3.14 that starts a helper process, which
# outlives a killed run and complains about it.
tqdm.set_lock(threading.RLock())
# Its watcher thread would wait for ever for a lock that Ctrl-C left taken, and block the exit.
tqdm.monitor_interval = 0
