#!/usr/bin/env python
"""Django's management commands. An installed kpweb offers them as `kpweb manage`."""

import os
import sys

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kpweb.settings")
    execute_from_command_line(sys.argv)
