"""The released programs, each release built once from its commit into build-VERSION."""

import os
import subprocess

from programs import ROOT

COMMITS = {"1.0.0": "52283f0", "1.1.0": "9216ee5"}


def program(name, release="1.0.0"):
    """The path of one of its programs. The first call takes some minutes."""
    folder = ROOT / f"build-{release}"
    if not (folder / "bin" / name).exists():
        source = folder / "source"
        source.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "archive", COMMITS[release]], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", source], check=True, input=archive)
        for arguments in (["-S", source, "-B", folder, "-G", "Ninja"],
                          ["--build", folder, "-j", str(os.cpu_count()), "--target", name]):
            subprocess.run(["cmake", *arguments], check=True, stdout=subprocess.DEVNULL)
    return folder / "bin" / name
