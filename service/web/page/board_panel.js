// One side of a replay: its words, its score, and its board, which scrolls under rulers when
// zoomed.

import {Board} from './board.js';
import {create, h, render} from './dom.js';
import {captionOf, sightingText} from './replay_words.js';
import {say} from './words.js';

export const ZOOMED_CELL = 32;

export class BoardPanel {
  /**
   * @param {import('./trace.js').Trace} trace
   * @param {number} side
   */
  constructor(trace, side) {
    this.trace = trace;
    this.side = side;
    this.caption = create('p', {class: 'caption'});
    this.score = create('span', {class: 'score'});
    this.gain = create('span', {class: 'gain'});
    this.canvas = create('canvas', {role: 'img'});
    this.rulers = ['columns', 'rows'].map(
        (name) => create('div', {class: `ruler ${name}`, 'aria-hidden': 'true'}));
    this.frame = create(
        'div', {class: 'frame'}, h('div', {class: 'ruler corner'}), this.rulers, this.canvas);
    this.isRecorded = side === 1 && trace.reply.recorded === true;
    const title = this.isRecorded ?
        say('The program', '프로그램의 실제 값') :
        [say('By the rules', '올바른 진행'), say('Mistake (a model)', '실수를 흉내 낸 모형')][side];
    this.element = create(
        'div', {class: 'panel'},
        h('div', {class: 'status'}, h('h3', {class: ['good', 'wrong'][side]}, title),
          !this.isRecorded &&
              h('p', {class: 'tally'}, h('small', {}, say('Score', '점수')), this.score,
                this.gain)),
        this.caption, this.frame);
    /** @type {Board|undefined} */
    this.board = undefined;
    /** @type {import('./trace.js').Scene[]} This step's, and the one before it. */
    this.scenes = [];
    this.moved = true;
  }

  /**
   * @param {number} width
   * @param {boolean} zoomed
   */
  resize(width, zoomed) {
    const {size} = this.trace;
    this.board = new Board(this.canvas, this.trace, zoomed ? ZOOMED_CELL * (size + 0.2) : width);
    this.element.style.setProperty('--board', zoomed ? '100%' : `${width}px`);
    this.frame.classList.toggle('zoomed', zoomed);
    this.frame.tabIndex = zoomed ? 0 : -1;
    this.frame.style.maxHeight = zoomed ? `${Math.max(width, 240)}px` : '';
    this.frame.style.setProperty('--cell', `${this.board.shownCell}px`);
    this.frame.style.setProperty('--margin', `${this.board.shownMargin}px`);
    for (const ruler of this.rulers) {
      render(
          ruler, zoomed && Array.from({length: size}, (unused, i) => h('span', {}, String(i + 1))));
    }
  }

  /** The row and the column, from 0 and with fractions, that are in the middle of the frame. */
  middle() {
    const {scrollTop, scrollLeft, clientHeight, clientWidth} = this.frame;
    const ruler = this.rulers[0].offsetHeight;
    return [scrollTop + (clientHeight - ruler) / 2, scrollLeft + (clientWidth - ruler) / 2].map(
        (pixels) => pixels / (this.board?.shownCell ?? 1) - 0.5);
  }

  /**
   * It stops at a whole cell, so that no ruler's number is cut in half.
   * @param {number[]} place As from `middle`.
   */
  scrollTo(place) {
    const cell = this.board?.shownCell ?? 1;
    const offsets = [this.frame.scrollTop, this.frame.scrollLeft];
    const [top, left] =
        this.middle().map((now, i) => Math.round(offsets[i] / cell + place[i] - now) * cell);
    this.frame.scrollTo(left, top);
  }

  /**
   * @param {number} at
   * @param {boolean} playing
   */
  show(at, playing) {
    const {trace, side} = this;
    let arrival = at;
    while (!trace.moved(arrival, side)) --arrival;
    this.moved = arrival === at;
    this.scenes = [trace.scene(at, side), trace.scene(Math.max(0, arrival - 1), side)];
    const [scene] = this.scenes;
    const words =
        this.isRecorded ? sightingText(scene) : captionOf(scene, !this.moved, trace.spells);
    this.canvas.classList.toggle('unseen-step', trace.isUnseen(at, side));
    // It is shown as it was found, since nothing is known of how its marbles moved.
    this.moved &&= !this.isRecorded;
    this.caption.textContent = words;
    this.caption.setAttribute('aria-live', playing ? 'off' : 'polite');
    this.canvas.setAttribute('aria-label', words);
    this.score.textContent = scene.crashed ? '–' : scene.score ?? '0';
    this.gain.textContent = trace.gain(at, side) > 0 ? `+${trace.gain(at, side)}` : '';
  }

  /**
   * @param {number} done
   * @param {number[]} differences
   */
  draw(done, differences) {
    this.board?.draw(this.scenes[0], this.scenes[1], this.moved ? done : 1, differences);
  }
}
