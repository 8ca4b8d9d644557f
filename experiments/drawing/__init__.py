"""What all figures share: their look, and the placing of labels."""

import os
import sys
from contextlib import suppress

# Our figures need no backend. But a notebook names its own in MPLBACKEND, and matplotlib refuses
# to load where that one is not installed. So the setting is held back, and handed over if it works.
if _backend := os.environ.pop("MPLBACKEND", None):
    _is_loaded = "matplotlib" in sys.modules
    try:
        import matplotlib as mpl
    finally:
        os.environ["MPLBACKEND"] = _backend
    if not _is_loaded:
        with suppress(ValueError):
            mpl.rcParams["backend"] = _backend
