"""Small problems other than the puzzle, with right and wrong programs."""

import itertools


def sums_test(name, numbers):
    """Of "running sums": for each number, print the sum so far on a line."""
    return {f"{name}.in": " ".join(map(str, numbers)) + "\n",
            f"{name}.ans": "".join(f"{total}\n" for total in itertools.accumulate(numbers))}


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


SUMS = {**sums_test("sample/1", [1, 2]), **sums_test("secret/negative", [70001, -3, 4]),
        **sums_test("secret/zeros", [0, 0])}
SUMS_RIGHT = ("import sys\ntotal = 0\nfor word in sys.stdin.read().split():\n"
              "    total += int(word)\n    print(total)\n")
SUMS_WRONG = SUMS_RIGHT.replace("int(word)", "abs(int(word))")  # Fails only secret/negative.
SUMS_IN_C = ('#include <stdio.h>\nint main(void) {\n  long long total = 0, next;\n'
             '  while (scanf("%lld", &next) == 1) printf("%lld\\n", total += next);\n}\n')

# "Split": print any two positive numbers whose sum is the input. The answers hold a note.
SPLIT = {"sample/1.in": "5\n", "sample/1.ans": "for the checker\n",
         "secret/1.in": "70001\n", "secret/1.ans": "for the checker\n"}
SPLIT_RIGHT = "n = int(input())\nprint(2, n - 2)\n"
SPLIT_WRONG = "n = int(input())\nprint(2, n)\n"
KATTIS_CHECKER = """\
import sys
wanted = int(open(sys.argv[1]).read())
words = sys.stdin.read().split()
total = sum(map(int, words)) if len(words) == 2 and all(map(str.isdigit, words)) else None
if total == wanted:
    sys.exit(42)
open(sys.argv[3] + "teammessage.txt", "w").write(f"the sum is {total}, <not> {wanted}")
open(sys.argv[3] + "judgemessage.txt", "w").write("staff only: " + " ".join(sys.argv[4:]))
sys.exit(43)
"""
TESTLIB_CHECKER = {
    "check.c": """\
#include <lib.h>
int main(int count, char** paths) {
  long wanted = 0, a = 0, b = 0;
  if (fscanf(fopen(paths[1], "r"), "%ld", &wanted) != 1) return FAIL;
  if (fscanf(fopen(paths[2], "r"), "%ld %ld", &a, &b) != 2) return PRESENTATION;
  if (a + b == wanted) return 0;
  fprintf(stderr, "the sum is %ld, <not> %ld", a + b, wanted);
  return 1;
}
""",
    "lib.h": "#include <stdio.h>\nenum { PRESENTATION = 2, FAIL = 3 };\n"}


def split_problem(checker=KATTIS_CHECKER, more=""):
    return {**SPLIT, "check.py": checker,
            "assignment.yaml": f"checker: {{source: check.py, protocol: kattis{more}}}\n"}
