"""Settles the line in one pass with a stack, as for matching brackets."""

import sys

numbers = iter(map(int, sys.stdin.read().split()))
n, m = next(numbers), next(numbers)
grid = {complex(c - n // 2, r - n // 2): next(numbers) for r in range(n) for c in range(n)}
order, at, heading = {0: 0}, 0, -1j
while len(order) < n * n:
    if at + heading * -1j not in order:
        heading *= -1j
    at += heading
    order[at] = len(order)
line = [grid[cell] for cell in order]
score = 0
for _ in range(m):
    step = (-1j, 1j, -1, 1)[next(numbers) - 1]
    for k in range(1, next(numbers) + 1):
        line[order[step * k]] = 0
    stack = []
    for marble in [*filter(None, line), 0]:
        if stack and stack[-1][1] != marble and stack[-1][0] >= 4:
            count, number = stack.pop()
            score += count * number
        if stack and stack[-1][1] == marble:
            stack[-1][0] += 1
        elif marble:
            stack.append([1, marble])
    line = ([0] + [number for pair in stack for number in pair] + [0] * n * n)[:n * n]
print(score)
