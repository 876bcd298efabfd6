// The engine's trace of a case, in the form that a board is drawn from. Nothing here knows the
// rules.

import {bytesOf} from './bytes.js';

/**
 * A frame with its cells in spiral order.
 * @typedef {ExplainResponseFrame & {line: Uint8Array, gone: number[]}} Scene
 */

/**
 * The row-major index of each cell but the centre, from the centre outward.
 * @param {number} size
 */
function spiralOf(size) {
  const cells = [];
  let cell = (size * size - 1) / 2;
  for (let turn = 0; cell > 0; ++turn) {
    const move = [-1, size, 1, -size][turn % 4];
    for (let n = 0; n <= turn >> 1 && cell > 0; ++n) cells.push(cell += move);
  }
  return cells;
}

export class Trace {
  /** @param {ExplainResponse} reply It has all the steps. */
  constructor(reply) {
    this.reply = reply;
    this.spells = reply.spells ?? [];
    /** For each step, the right frame and then any wrong one. */
    this.steps = (reply.steps ?? []).map(({right, wrong}) => wrong ? [right, wrong] : [right]);
    this.last = this.steps.length - 1;
    this.size = this.steps[0][0].board.size;
    this.spiral = spiralOf(this.size);
    this.positions = new Map(this.spiral.map((cell, position) => [cell, position]));
    /** The step of each spell's strike. The start counts as spell 0. */
    this.spellStarts = [0];
    this.steps.forEach((frames, at) => this.spellStarts[frames[0].spell ?? 0] ??= at);
  }

  /**
   * @param {number} at
   * @param {number} side
   * @return {Scene}
   */
  scene(at, side) {
    const frame = this.steps[at][side];
    const cells = bytesOf(frame.board.cells);
    return {
      ...frame,
      line: Uint8Array.from(this.spiral, (cell) => cells[cell]),
      gone: (frame.removed ?? []).map((cell) => this.positions.get(cell) ?? 0),
    };
  }

  /**
   * False while a side waits for the other's further explosions, or has crashed.
   * @param {number} at
   * @param {number} side
   */
  moved(at, side) {
    const [now, before] = [this.steps[at][side], this.steps[at - 1]?.[side]];
    return now.phase !== before?.phase || now.spell !== before.spell || now.wave !== before.wave ||
        now.board.cells !== before.board.cells;
  }

  /**
   * @param {number} at
   * @param {number} side
   */
  gain(at, side) {
    return Number(this.steps[at][side].score ?? 0) - Number(this.steps[at - 1]?.[side].score ?? 0);
  }

  /**
   * Whether the side is a program's own state, which was not seen at that step.
   * @param {number} at
   * @param {number} side
   */
  isUnseen(at, side) {
    return side === 1 && this.reply.recorded === true && !this.steps[at][side].variable;
  }

  /** @param {number} at */
  explodes(at) {
    return this.steps[at].some(
        ({phase}, side) => phase === 'PHASE_EXPLOSION' && this.moved(at, side));
  }

  /**
   * Steps are counted from 1 within their spell.
   * @param {number} at
   */
  momentOf(at) {
    const spell = this.steps[at][0].spell ?? 0;
    return {spell, step: at - this.spellStarts[spell] + 1};
  }

  /**
   * The spiral positions at which the two sides differ.
   * @param {number} at
   */
  differences(at) {
    if (this.steps[at].length < 2 || this.isUnseen(at, 1)) return [];
    const [right, wrong] = [0, 1].map((side) => this.scene(at, side).line);
    return [...right.keys()].filter((position) => right[position] !== wrong[position]);
  }

  /**
   * Both count from 0.
   * @param {number} position
   */
  rowAndColumn(position) {
    return [Math.floor(this.spiral[position] / this.size), this.spiral[position] % this.size];
  }

  /**
   * @param {number} at
   * @param {number} side
   */
  boardText(at, side) {
    const cells = bytesOf(this.steps[at][side].board.cells);
    return Array
        .from(
            {length: this.size},
            (unused, row) => cells.subarray(row * this.size, (row + 1) * this.size).join(' '))
        .join('\n');
  }
}
