const numbers = require('fs').readFileSync('/dev/stdin', 'utf8').trim().split(/\s+/).map(Number);
const [n, spells] = numbers;

function runs(line) {
  const found = [];
  for (const marble of line.filter(Boolean)) {
    if (found.length === 0 || found[found.length - 1][1] !== marble) found.push([0, marble]);
    ++found[found.length - 1][0];
  }
  return found;
}

const spiral = [(n * n - 1) / 2];
for (let leg = 0; leg < 2 * n - 1; ++leg) {
  for (let step = 0; step < Math.min((leg >> 1) + 1, n - 1); ++step) {
    spiral.push(spiral[spiral.length - 1] + [-1, n, 1, -n][leg % 4]);
  }
}
let line = spiral.slice(1).map((cell) => numbers[2 + cell]);
let score = 0;
for (let at = 2 + n * n; at < 2 + n * n + 2 * spells; at += 2) {
  const stride = [-n, n, -1, 1][numbers[at] - 1];
  for (let step = 1; step <= numbers[at + 1]; ++step) {
    line[spiral.indexOf(spiral[0] + stride * step) - 1] = 0;
  }
  let groups = runs(line);
  while (groups.some(([count]) => count >= 4)) {
    for (const [count, marble] of groups) score += count >= 4 ? count * marble : 0;
    groups = runs(groups.flatMap(([count, marble]) => count < 4 ? Array(count).fill(marble) : []));
  }
  line = groups.flat().slice(0, n * n - 1);
}
console.log(score);
