"""The real settings, over a home folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["KPWEB_HOME"] = tempfile.mkdtemp(prefix="kpweb-tests-")
atexit.register(shutil.rmtree, os.environ["KPWEB_HOME"], ignore_errors=True)

from kpweb.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# A file, not memory, so that threads meet the same locks as in production.
DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}  # noqa: F405
