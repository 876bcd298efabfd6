"""Release 1.0.0's own programs, built once from its commit into build-1.0.0."""

import os
import subprocess

from programs import ROOT

COMMIT = "52283f0"
FOLDER = ROOT / "build-1.0.0"


def program(name):
    """The path of blizzard or blizzard-server. The first call takes some minutes."""
    if not (FOLDER / "bin" / name).exists():
        source = FOLDER / "source"
        source.mkdir(parents=True, exist_ok=True)
        subprocess.run(["tar", "-x", "-C", source], check=True,
                       input=subprocess.check_output(["git", "archive", COMMIT], cwd=ROOT))
        for arguments in (["-S", source, "-B", FOLDER, "-G", "Ninja"],
                          ["--build", FOLDER, "-j", str(os.cpu_count()), "--target", name]):
            subprocess.run(["cmake", *arguments], check=True, stdout=subprocess.DEVNULL)
    return FOLDER / "bin" / name
