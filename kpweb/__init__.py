"""The site: settings, URLs and the command line."""

import atexit
import gc
import os

# Our matrices are small: threads inside numpy only burn processor time, and work is spread over
# processes instead. This must be set before numpy is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Analysis makes millions of small objects and no cycles; looking for cycles as often as Python
# does by default, and again at exit, takes a third of a command's time.
gc.set_threshold(200_000)
atexit.register(gc.freeze)
