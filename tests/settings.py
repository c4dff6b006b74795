"""The real settings, over a home folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["KPWEB_HOME"] = tempfile.mkdtemp(prefix="kpweb-tests-")
atexit.register(shutil.rmtree, os.environ["KPWEB_HOME"], ignore_errors=True)
# Tests must never reach a real installation's database or queue.
for name in ("DATABASE_URL", "REDIS_URL"):
    os.environ[name] = os.environ.get(f"KPWEB_TEST_{name}", "")
os.environ |= {"KPWEB_URL": "", "KPWEB_RATE_LIMIT": "1000000/minute"}

from kpweb.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Tests run side by side, so each process has a queue of its own. Servers that they start do not.
QUEUE_FILE, REDIS_URL = HOME / "queue.sqlite3", ""  # noqa: F405
# A file, not memory, so that threads meet the same locks as in production.
if "sqlite" in DATABASES["default"]["ENGINE"]:  # noqa: F405
    DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}  # noqa: F405
