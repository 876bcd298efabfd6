"""The sandbox under a kernel's AppArmor and a running systemd, in a QEMU guest with no network."""

import json
import re
import shutil
import subprocess

import pytest

from programs import ROOT, SAMPLE, write
from recipes import blocks
from roots import TIMEOUT, built

PROFILE = "/usr/share/apparmor/extra-profiles/bwrap-userns-restrict"
UNIT = """[Service]
ExecStart=/bin/sh -c 'bash -eu /srv/script >/log 2>&1; echo exit $? | cat /log - >/dev/ttyS1'
ExecStopPost=systemctl poweroff --force
"""


@pytest.fixture
def guest(new_root):
    root = new_root("debian:13")
    root.install("linux-image-cloud-amd64", "systemd-sysv", "apparmor", "apparmor-profiles",
                 "bubblewrap", "python3", "gcc", "libc6-dev")
    shutil.copy(built("*.tar.gz"), root / "/tmp")
    root.run(blocks("installing.md", "The archive")[0], cwd="/tmp")
    write(root / "/srv", {"1.in": SAMPLE})
    return root


def boot(root, script):
    """Runs a script as root in /srv, and returns the JSON objects that it prints.

    The processor is emulated, which is slow but works inside another virtual machine too.
    """
    write(root.folder, {"srv/script": "cd /srv\n" + script, "etc/systemd/system/a.service": UNIT})
    disk, printed = root.folder.with_name("disk"), root.folder.with_name("printed")
    subprocess.run(["mkfs.ext4", "-qF", "-d", root.folder, disk, "3G"], check=True)
    [kernel], [initrd] = (root.folder.glob(f"boot/{name}-*") for name in ("vmlinuz", "initrd.img"))
    subprocess.run(["qemu-system-x86_64", "-m", "2G", "-nic", "none", "-display", "none",
                    "-no-reboot", "-kernel", kernel, "-initrd", initrd,
                    "-drive", f"file={disk},format=raw,if=virtio",
                    "-append", "root=/dev/vda rw panic=-1 systemd.wants=a.service",
                    "-serial", "null", "-serial", f"file:{printed}"], check=True, timeout=TIMEOUT)
    text = printed.read_text()
    assert text.endswith("exit 0\n"), text
    return [json.loads(line) for line in re.findall(r"^\{.*", text, re.M)]


def test_the_sandbox_works_under_bubblewraps_apparmor_profile(guest):
    """Ubuntu 24.04 has the profile of AppArmor 4.0, which lacks one flag of this later one."""
    write(guest / "/srv", {
        "a.py": "import sys\nprint(open('/proc/self/attr/current').read(), file=sys.stderr)\n"
                "print(20 * (len(open('/dev/stdin').read()) > 9))",
        "a.c": 'int main() { char a[99] = ""; read(open("/proc/self/attr/current", 0), a, 99);\n'
               'write(2, a, strlen(a)); puts(getchar() > 0 ? "20" : "0"); }'})
    load = blocks("solutions.md", "The sandbox")[0].split("\n", 1)[1]
    judge = """
        for user in root daemon; do for source in a.py a.c; do
          runuser -u $user -- blizzard judge 1.in --source $source --sandbox \\
            --time-limit 60 --format jsonl
        done; done
        """
    cases = boot(guest, f"{load}{judge}sed -i s/,mediate_deleted// {PROFILE}\n{load}{judge}")
    assert [(case["verdict"], "unpriv_bwrap" in case["run"]["standard_error"])
            for case in cases] == [("accepted", True)] * 8


def test_the_workers_unit_gives_each_sandbox_a_cgroup(guest):
    # Pipes are memory that only the kernel can count.
    write(guest / "/srv", {"pipes.c": """int main() {
        for (int i = 0, ends[2]; i < 60; ++i) {
          static char block[1 << 20];
          pipe(ends), fcntl(ends[1], 1031, sizeof block), write(ends[1], block, sizeof block);
        }
        puts("20");
      }""", "right.c": 'int main() { puts("20"); }'})
    deploy = ROOT / "service/deploy"
    shutil.copy(deploy / "blizzard-worker.service", guest / "/etc/systemd/system")
    shutil.copy(deploy / "blizzard.sysusers", guest / "/usr/lib/sysusers.d/blizzard.conf")
    rows = boot(guest, """
        systemd-sysusers
        blizzard-server &
        until blizzard health; do sleep 1; done
        blizzard assign w --tests 1.in --memory-limit 16 --output-limit 1 --time-limit 20
        systemctl start blizzard-worker
        for name in pipes right; do blizzard handin w $name.c --student $name; done
        blizzard gradebook w --wait --format jsonl
        journalctl -u blizzard-worker | grep cgroup=yes
        systemctl stop blizzard-worker
        """)
    assert [row["cases"][0]["verdict"] for row in rows] == ["memory_limit", "accepted"]
