"""The site: settings, URLs and the command line."""

import os

# Our matrices are small: threads inside numpy only burn processor time, and work is spread over
# processes instead. This must be set before numpy is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
