'use strict';

// Unpacks the engine's trace. Nothing here knows the rules.

const trace = JSON.parse(document.getElementById('trace').textContent);
const [STRIKE, CLOSE_UP, EXPLOSION, TRANSFORM] = [0, 1, 2, 3];

/**
 * One way of playing the case. Each frame is stored as an edit of the one before:
 * [spell, phase, wave, score, ranges, rest, beyond]. Ranges are pairs of a position and a count.
 * After a strike or an explosion the ranges are empty cells. Otherwise the line is those ranges
 * of the old one, and then the marbles of `rest`.
 */
class Side {
  constructor({edits, crashes}) {
    this.edits = edits;
    this.crashes = crashes;
    this.cache = new Map();
  }

  /** A frame also has `removed`, a set of positions, and `from`, each marble's old position. */
  frame(index) {
    if (this.cache.size > 2000) this.cache.clear();
    let first = index;
    while (!this.cache.has(first) && this.edits[first][1] !== TRANSFORM) --first;
    for (let i = this.cache.has(first) ? first + 1 : first; i <= index; ++i) {
      this.cache.set(i, this.apply(i, this.cache.get(i - 1)));
    }
    return this.cache.get(index);
  }

  apply(index, before) {
    const [spell, phase, wave, score, ranges, rest, beyond] = this.edits[index];
    const positions = [];
    for (let i = 0; i < ranges.length; i += 2) {
      for (let n = 0; n < ranges[i + 1]; ++n) positions.push(ranges[i] + n);
    }
    const removes = phase === STRIKE || phase === EXPLOSION;
    const line = removes ? before.line.slice() : new Uint8Array(trace.spiral.length);
    if (removes) {
      for (const position of positions) line[position] = 0;
    } else {
      positions.forEach((position, i) => line[i] = before.line[position]);
      line.set(Array.from(rest, Number), positions.length);
    }
    return {
      spell,
      phase,
      wave,
      score,
      line,
      beyond,
      removed: new Set(removes ? positions : []),
      from: removes ? [] : Uint16Array.from(positions),
      gain: index > 0 ? score - this.edits[index - 1][3] : 0,
      crashed: this.crashes && index === this.edits.length - 1,
    };
  }
}

const sides = trace.sides.map((side) => new Side(side));

/** For each step, the frame that each side shows. */
const steps = trace.steps ?? sides[0].edits.map((edit, i) => [i]);

function boardText(line) {
  const cells = new Array(trace.size ** 2).fill(0);
  trace.spiral.forEach((cell, position) => cells[cell] = line[position]);
  const row = (unused, r) => cells.slice(r * trace.size, (r + 1) * trace.size).join(' ');
  return Array.from({length: trace.size}, row).join('\n');
}
