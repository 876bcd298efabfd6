"""A throwaway PostgreSQL cluster on loopback.

As a program, it runs a command with a blank database's URL in BLIZZARD_TEST_POSTGRES, and the
cluster's port in BLIZZARD_TEST_CLUSTER. The end-to-end tests under that command share the cluster.
"""

import contextlib
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from programs import TIMEOUT, wait_until

PROGRAMS = max((path.parent for path in Path("/usr/lib/postgresql").glob("*/bin/initdb")),
               default=None)
PASSWORD = "pw-7c41e9b2"
# PostgreSQL refuses to run as root.
ACCOUNT = {"user": 65534, "group": 65534, "extra_groups": []} if os.getuid() == 0 else {}


class Databases:
    """What a test may do in a cluster that others use too.

    The superuser is admin. Databases belong to blizzard, who has no other rights.
    """

    def __init__(self, port):
        self.port = port

    def url(self, database="postgres", user="admin"):
        return f"postgresql://{user}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def sql(self, statement, url=None):
        return subprocess.run([PROGRAMS / "psql", "-XAtc", statement, url or self.url()],
                              stdout=subprocess.PIPE, text=True, check=True).stdout.strip()

    def new_database(self, settings=""):
        name = f"d{secrets.token_hex(6)}"
        self.sql(f"CREATE DATABASE {name} OWNER blizzard TEMPLATE template0 {settings}")
        return self.url(name, "blizzard")


class Cluster(Databases):
    """One that runs for the length of a `with` block."""

    def __init__(self, fsync=False):
        super().__init__(port=None)
        self.fsync = fsync
        self.process = None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="blizzard-postgres-"))
        with contextlib.ExitStack() as undo:
            undo.push(self)
            (self.folder / "password").write_text(PASSWORD)
            if ACCOUNT:
                for path in (self.folder, self.folder / "password"):
                    os.chown(path, ACCOUNT["user"], ACCOUNT["group"])
            subprocess.run([PROGRAMS / "initdb", "-D", "data", "-U", "admin", "--pwfile=password",
                            "--auth=scram-sha-256", "--encoding=UTF8", "--no-locale", "--no-sync"],
                           cwd=self.folder, stdout=subprocess.DEVNULL, check=True, **ACCOUNT)
            # Kept bound, so that nothing else is given the port while the cluster is down.
            self.reservation = undo.enter_context(socket.socket())
            self.reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            self.reservation.bind(("127.0.0.1", 0))
            self.port = self.reservation.getsockname()[1]
            self.start()
            self.sql(f"CREATE ROLE blizzard LOGIN PASSWORD '{PASSWORD}'")
            undo.pop_all()
        return self

    def __exit__(self, *_):
        if self.process:
            self.crash()
            self.reservation.close()
        shutil.rmtree(self.folder)

    def start(self):
        with open(self.folder / "log", "a") as log:
            self.process = subprocess.Popen(
                [PROGRAMS / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port),
                 "-k", "", "-N", "300", *([] if self.fsync else ["-F"])],
                cwd=self.folder, stdout=log, stderr=log, **ACCOUNT)

        def ready():
            assert self.process.poll() is None, (self.folder / "log").read_text()
            return subprocess.run([PROGRAMS / "pg_isready", "-qd", self.url()]).returncode == 0

        wait_until(ready)

    def crash(self):
        """Stops with no checkpoint, so that the next start recovers from the log."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait(TIMEOUT)

    @contextlib.contextmanager
    def frozen(self):
        leader = self.process.pid
        os.kill(leader, signal.SIGSTOP)
        # Once it has stopped, none of its children can appear or be reaped.
        os.waitid(os.P_PID, leader, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        listing = Path(f"/proc/{leader}/task/{leader}/children").read_text()
        children = [int(word) for word in listing.split()]
        try:
            for child in children:
                os.kill(child, signal.SIGSTOP)
            yield
        finally:
            for each in [*children, leader]:
                os.kill(each, signal.SIGCONT)


def main():
    if not PROGRAMS:
        if os.environ.get("BLIZZARD_TEST_ALL"):
            return "PostgreSQL is missing"
        return subprocess.run(sys.argv[1:]).returncode
    with Cluster() as cluster:
        environment = {**os.environ, "BLIZZARD_TEST_POSTGRES": cluster.new_database(),
                       "BLIZZARD_TEST_CLUSTER": str(cluster.port)}
        return subprocess.run(sys.argv[1:], env=environment).returncode


if __name__ == "__main__":
    sys.exit(main())
