from itertools import groupby


def runs(line):
    return [(len(list(run)), marble) for marble, run in groupby(filter(None, line))]


n, spells = map(int, input().split())
board = [int(cell) for _ in range(n) for cell in input().split()]
spiral = [n * n // 2]
for leg in range(2 * n - 1):
    for _ in range(min(leg // 2 + 1, n - 1)):
        spiral.append(spiral[-1] + (-1, n, 1, -n)[leg % 4])
line = [board[cell] for cell in spiral[1:]]
score = 0
for _ in range(spells):
    direction, reach = map(int, input().split())
    stride = (-n, n, -1, 1)[direction - 1]
    struck = {spiral[0] + stride * step for step in range(1, reach + 1)}
    groups = runs(marble for marble, cell in zip(line, spiral[1:]) if cell not in struck)
    while any(count >= 4 for count, _ in groups):
        score += sum(count * marble for count, marble in groups if count >= 4)
        groups = runs(marble for count, marble in groups if count < 4 for _ in range(count))
    line = [number for group in groups for number in group][:n * n - 1]
print(score)
