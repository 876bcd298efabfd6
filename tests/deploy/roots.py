"""Bare Debian systems in folders, which stand in for containers and for other machines.

A command runs in mount and process namespaces of its own. So no mount or process outlives it, and
a root is an ordinary folder that is safe to copy or delete.
"""

import contextlib
import shutil
import subprocess
import tempfile
from pathlib import Path

from programs import ROOT, wait_until, write
from recipes import CLASS, marks

CACHE = ROOT / "build-deploy"
SUITES = {"debian:11": "bullseye", "debian:12": "bookworm", "debian:13": "trixie"}
PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
# Several tests build the project, always somewhere under /src. They share a compiler cache.
BUILDING = {"CCACHE_DIR": "/ccache", "CCACHE_BASEDIR": "/src", "CI": "true"}
TIMEOUT = 3600

# Arguments: the root, pairs of a folder outside and its place inside, "--", and the command.
# The kernel refuses user namespaces after chroot, and the sandbox needs one. Hence pivot_root.
ENTER = """
root=$1; shift
mount --bind "$root" "$root"
mount -t proc proc "$root/proc"
mount -t tmpfs tmpfs "$root/dev/shm"
while [ "$1" != -- ]; do mkdir -p "$root$2"; mount --bind "$1" "$root$2"; shift 2; done
shift
cd "$root"
pivot_root . .
umount --lazy .
cd /
"$@"
"""


def built(pattern):
    """One of the files that `./dev package` wrote."""
    [path] = (ROOT / "build").glob(pattern)
    return path


def bootstrapped(image):
    """The folder of a system as small as Docker's image of that name. Later runs reuse it."""
    folder = CACHE / SUITES[image]
    if not folder.exists():
        unfinished = folder.with_suffix(".unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir(parents=True)
        subprocess.run(["unshare", "--mount", "debootstrap", "--variant=minbase", SUITES[image],
                        unfinished], check=True)
        unfinished.rename(folder)
    return folder


class Root:
    """A throwaway copy of an image, or of another Root."""

    def __init__(self, folder, origin):
        self.folder = folder
        self.mounts = {"/ccache": CACHE / "ccache"}
        self.network = []
        subprocess.run(["cp", "-a", origin.folder if isinstance(origin, Root)
                        else bootstrapped(origin), folder], check=True)
        self.mounts["/ccache"].mkdir(exist_ok=True)
        shutil.copy("/etc/resolv.conf", self / "/etc")
        (self / "/etc/hosts").write_text("127.0.0.1 localhost\n")
        # As in Docker's images, apt has no lists yet, and a package starts no service.
        shutil.rmtree(self / "/var/lib/apt/lists", ignore_errors=True)
        (self / "/usr/sbin/policy-rc.d").write_text("#!/bin/sh\nexit 101\n")
        (self / "/usr/sbin/policy-rc.d").chmod(0o755)
        (self / "/etc/dpkg/dpkg.cfg.d/quick").write_text("force-unsafe-io\n")

    def __truediv__(self, path):
        return self.folder / str(path).lstrip("/")

    def start(self, command, user=None, cwd="/", env=None, **options):
        """Starts a list of words, or a script. Killing the result ends all that it started."""
        if isinstance(command, str):
            command = ["bash", "-eo", "pipefail", "-c", command]
        if user:
            command = ["setpriv", "--reuid", user, "--regid", user, "--init-groups", *command]
        variables = {"PATH": PATH, "HOME": "/nonexistent" if user else "/root", **(env or {})}
        mounts = [word for inside, outside in self.mounts.items() for word in (outside, inside)]
        return subprocess.Popen(
            [*self.network, "unshare", "--mount", "--pid", "--kill-child", "sh", "-ec", ENTER, "sh",
             self.folder, *mounts, "--", "env", "-i", "-C", cwd,
             *(f"{name}={value}" for name, value in variables.items()), *command],
            **{"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT,
               "encoding": "utf-8", "errors": "replace", "env": {"PATH": PATH}, **options})

    def attempt(self, command, **options):
        """Returns the exit code, and standard output and error together."""
        with self.start(command, **options) as process:
            try:
                output, _ = process.communicate(timeout=TIMEOUT)
            finally:
                process.kill()
        return process.returncode, output

    def run(self, command, code=0, **options):
        status, output = self.attempt(command, **options)
        assert status == code, output[-4000:]
        return output

    def install(self, *packages):
        self.run(["apt-get", "update"])
        self.run(["apt-get", "install", "-y", "--no-install-recommends", *packages],
                 env={"DEBIAN_FRONTEND": "noninteractive"})

    def add_class(self):
        """Writes a course's tests and submissions into root's home folder."""
        shutil.copytree(ROOT / "examples", self / "/root/tests")
        write(self / "/root/submissions", {
            "constant.py": "print(14)", **{name: path.read_text() for name, path in CLASS.items()}})

    def check_marks(self, command, **options):
        """Runs a command that grades that class, with a flag added to save the marks."""
        self.run(f"{command.rstrip()} --output /root/marks.csv", cwd="/root", **options)
        assert marks((self / "/root/marks.csv").read_text()) == {
            "constant": "1", **{Path(name).stem: "3" for name in CLASS}}


class Network(contextlib.ExitStack):
    """A loopback of its own, where the manual's ports are free and nothing else can be reached."""

    def __enter__(self):
        self.holder = self.keep(subprocess.Popen(
            ["unshare", "--net", "sh", "-c", "ip link set lo up && echo up && exec cat"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, env={"PATH": PATH}))
        assert self.holder.stdout.readline() == b"up\n"
        return self

    def keep(self, process):
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def join(self, root, *names):
        """The names lead to the loopback. A root that has joined can install nothing more."""
        root.network = ["nsenter", f"--net=/proc/{self.holder.pid}/ns/net"]
        (root / "/etc/hosts").write_text(f"127.0.0.1 localhost {' '.join(names)}\n")

    def serve(self, root, command, ready, **options):
        """Starts a service and waits until it prints `ready`. Its log is the result's `log()`."""
        file = self.enter_context(tempfile.NamedTemporaryFile())
        process = self.keep(root.start(command, stdout=file, **options))
        process.log = Path(file.name).read_text
        wait_until(lambda: ready in process.log() or process.poll() is not None)
        assert process.poll() is None, process.log()
        return process
