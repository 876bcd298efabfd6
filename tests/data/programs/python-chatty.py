import sys

sys.stderr.write("debugging\n" * 2_000_000)
print(" " * 1000, 20, "\n" * 1000)
