"""Shows what the default set catches of the rules' mutants, and how truly hunt speaks of them."""

import subprocess

from programs import BIN

for arguments in (["catch", "20"], ["hunt", "100"]):
    subprocess.run([BIN / "mutant_bench", *arguments], check=True)
