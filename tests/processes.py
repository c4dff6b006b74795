"""The real command and the real server, as processes."""

import os
import re
import subprocess
import sys
from threading import Thread

KPWEB = (sys.executable, "-m", "kpweb")


def kpweb(*arguments, stdin="", **environment):
    return subprocess.run(
        [*KPWEB, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | environment,
        timeout=300,
    )


class Server:
    """`kpweb serve` on a free loopback port, over KPWEB_HOME."""

    def __init__(self, command=KPWEB, cwd=None):
        self._command, self._cwd = command, cwd
        self.port, self.log = 0, []

    def __enter__(self):
        self.start()
        self.setup_link = re.search(r"http://\S+", self.process.stderr.readline())[0]
        self._keep_log()
        return self

    def __exit__(self, *error):
        self.process.terminate()
        self.process.wait(30)
        assert "Traceback" not in "".join(self.log), "".join(self.log)

    def start(self):
        self.process = subprocess.Popen(
            [*self._command, "serve", "--port", str(self.port)],
            stderr=subprocess.PIPE,
            encoding="utf-8",
            cwd=self._cwd,
        )
        line = self.process.stderr.readline()
        found = re.search(r"(http://127\.0\.0\.1:(\d+))/", line)
        assert found, line + self.process.stderr.read()
        self.url, self.port = found[1], int(found[2])

    def kill(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.start()
        self._keep_log()

    def _keep_log(self):
        Thread(target=self.log.extend, args=[self.process.stderr], daemon=True).start()
