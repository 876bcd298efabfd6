// Students by tests. A row's cells are one small drawing, and the browser lays out only the rows in
// sight, so a class of thousands is as quick as one of ten.

import {addressOf, addressWith, currentPlace} from './address.js';
import {isSaved} from './api.js';
import {h, refill, svg} from './dom.js';
import {card, choiceBox, emptyNote, searchBox} from './parts.js';
import {figure, say, standingText, toneOf, verdictText} from './words.js';

/** As many as a class's summary names. */
const MOST_COLUMNS = 2000;

/**
 * @param {number} columns
 * @param {Map<string, string>} paths By tone, in units of one column across and the whole height.
 * @param {string} label
 */
function strip(columns, paths, label) {
  return svg(
      'svg', {
        class: 'strip',
        viewBox: `0 0 ${columns} 1`,
        preserveAspectRatio: 'none',
        role: 'img',
        'aria-label': label
      },
      [...paths].map(([tone, d]) => svg('path', {class: tone, d})));
}

/**
 * A failure is taller than a pass, so that it shows without its colour.
 * @param {string[]} verdicts
 */
function verdictStrip(verdicts) {
  const paths = new Map();
  let passed = 0;
  verdicts.slice(0, MOST_COLUMNS).forEach((verdict, column) => {
    const tone = toneOf(verdict);
    const [top, height] = tone === 'good' ? [0.3, 0.4] : [0, 1];
    passed += tone === 'good' ? 1 : 0;
    paths.set(tone, `${paths.get(tone) ?? ''}M${column} ${top}h.84v${height}h-.84z`);
  });
  return strip(
      Math.min(verdicts.length, MOST_COLUMNS), paths, say(`${passed} passed`, `${passed}개 통과`));
}

/** @param {ClassSummary} summary */
function failureRateRow({tests = []}) {
  const bars = tests.map(
      ({failureRate = 0}, column) => `M${column} 1h.84v${- Math.max(failureRate, 0.03)}h-.84z`);
  const label = say('Share who fail each test', '테스트별 실패 비율');
  return h(
      'div', {class: 'grid-row rates'}, h('span', {class: 'quiet'}, label),
      strip(tests.length, new Map([['', bars.join('')]]), label));
}

/** @param {Submission} row */
export const submissionAddress = ({assignmentId, id}) =>
    addressOf({assignment: assignmentId, submission: id});

/**
 * A student who has no submission has a page too, unless this one is saved.
 * @param {Submission} row
 */
export function studentLink(row) {
  const {id, student, assignmentId} = row;
  if (!id && isSaved) return h('span', {}, student);
  const href = id ? submissionAddress(row) : addressOf({assignment: assignmentId, person: student});
  return h('a', {href, title: student}, student);
}

/** @param {Submission} row */
function gridRow(row) {
  const {id, verdicts, late, regrading, overridden, review, note} = row;
  const hint = [
    late && say('late', '지각'), regrading && say('being graded', '채점 중'),
    overridden && say('overridden', '점수 조정'), ...row.mistakeNames ?? []
  ].filter(Boolean).join(', ');
  return h(
      'div', {class: 'grid-row', role: 'listitem', 'data-id': id}, studentLink(row),
      h('b', {}, standingText(row)),
      verdicts && row.marked ? verdictStrip(verdicts) :
                               h('span', {class: 'quiet why'}, review?.message ?? note),
      h('span', {class: 'quiet hint', title: hint}, hint));
}

export class ClassGrid {
  /** @param {GetGradebookResponse} book */
  constructor(book) {
    this.book = book;
    /** @type {Map<string, HTMLElement>} So that a change draws only the rows that it touches. */
    this.drawn = new Map();
    this.filters = h('div', {class: 'row'});
    this.rates = h('div');
    this.rows = h('div', {id: 'grid', role: 'list'});
    this.tip = h('p', {class: 'tip', hidden: true});
    const body = h('div', {class: 'grid'}, this.rates, this.rows, this.tip);
    body.onpointermove = (event) => this.showTip(event);
    body.onpointerleave = () => this.tip.hidden = true;
    body.onclick = (event) => {
      const {row, column} = this.cellAt(event) ?? {};
      if (row?.batchId) location.assign(addressOf({batch: row.batchId, case: column}));
    };
    const tones = [
      ['good', say('Passed', '통과')], ['wrong', say('Wrong answer', '오답')],
      ['limit', say('Over a limit', '제한 초과')], ['crash', say('Error', '에러')],
      ['idle', say('Skipped', '건너뜀')]
    ];
    this.element = card(
        say('Students by tests', '학생별 테스트 결과'),
        h('div', {class: 'row'},
          searchBox('student', say('Find a student', '학생 찾기'), () => this.draw()),
          choiceBox(
              'order', say('Order', '정렬'),
              [
                ['', say('By name', '이름순')], ['lowest', say('Lowest first', '낮은 점수순')],
                ['highest', say('Highest first', '높은 점수순')]
              ],
              () => this.draw()),
          this.filters),
        h('ul', {class: 'legend'},
          tones.map(([tone, words]) => h('li', {}, h('span', {class: `swatch ${tone}`}), words))),
        body);
    this.draw();
  }

  /** @param {GetGradebookResponse} book */
  update(book) {
    this.book = book;
    this.draw();
  }

  draw() {
    const {student = '', order, mistake} = currentPlace();
    const {rows: all = [], summary} = this.book;
    const wanted = student.normalize().toLowerCase();
    const rows = all.filter(
        (row) => row.student.toLowerCase().includes(wanted) &&
            (!mistake || row.mistakeNames?.includes(mistake)));
    if (order)
      rows.sort((a, b) => ((a.points ?? -1) - (b.points ?? -1)) * (order === 'highest' ? -1 : 1));
    const before = this.drawn;
    this.drawn = new Map(rows.map((row) => {
      const key = JSON.stringify([
        row.student, row.id, row.state, row.endTime, row.regrading, row.note, row.points, row.late,
        row.overridden
      ]);
      return [key, before.get(key) ?? gridRow(row)];
    }));
    refill(
        this.filters,
        mistake &&
            h('a', {class: 'chip', 'aria-current': 'true', href: addressWith({mistake: undefined})},
              `${mistake} ×`));
    refill(this.rates, rows.length > 0 && failureRateRow(summary));
    refill(
        this.rows,
        rows.length > 0 ?
            [...this.drawn.values()] :
            emptyNote(
                all.length > 0 ? say('No student matches.', '조건에 맞는 학생이 없습니다.') : [
                  say('Nobody has handed in yet. Students get their links from ',
                      '아직 제출한 학생이 없습니다. 학생용 링크를 만드는 명령: '),
                  h('code', {}, 'blizzard links')
                ]));
  }

  /** @param {MouseEvent} event */
  cellAt({target, clientX}) {
    const drawing = target instanceof Element && target.closest('svg');
    if (!drawing) return undefined;
    const {left, width} = drawing.getBoundingClientRect();
    const columns = drawing.viewBox.baseVal.width;
    const id = drawing.parentElement?.dataset.id;
    return {
      row: id === undefined ? undefined : this.book.rows?.find((row) => row.id === id),
      column: Math.max(0, Math.min(columns - 1, Math.floor((clientX - left) / width * columns))),
    };
  }

  /** @param {PointerEvent} event */
  showTip(event) {
    const cell = this.cellAt(event);
    this.tip.hidden = !cell;
    if (!cell) return;
    const {row, column} = cell;
    const {revision, tests} = this.book.summary;
    // A row of another revision may have other tests.
    const test = !row || row.revision === revision ? tests?.[column] : undefined;
    const outcome = row?.verdicts ?
        verdictText(row.verdicts[column]) :
        say(`${figure(test?.failed)} failed`, `${figure(test?.failed)}명 실패`);
    this.tip.textContent = `${test?.name ?? `#${column}`}: ${outcome}`;
    this.tip.style.left = `${Math.min(event.clientX, innerWidth - this.tip.offsetWidth - 24)}px`;
    this.tip.style.top = `${event.clientY + 18}px`;
  }
}
