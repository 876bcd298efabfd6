// Students by tests. A row's cells are one small drawing, and the browser lays out only the rows in
// sight, so a class of thousands is as quick as one of ten.

import {addressOf, addressWith, currentPlace} from './address.js';
import {isSaved} from './api.js';
import {create, h} from './dom.js';
import {choiceBox, nameMatches, searchBox, searchText} from './filters.js';
import {emptyNote, listCard} from './parts.js';
import {figure, say, standingText, toneOf, verdictText} from './words.js';

/** As many as a class's summary names. */
const MOST_COLUMNS = 2000;

/**
 * @param {number} columns
 * @param {Map<string, string>} paths By tone, in units of one column across and the whole height.
 * @param {string} label
 */
function strip(columns, paths, label) {
  return h(
      'svg', {
        class: 'strip',
        viewBox: `0 0 ${columns} 1`,
        preserveAspectRatio: 'none',
        role: 'img',
        'aria-label': label
      },
      [...paths].map(([tone, d]) => h('path', {class: tone, d})));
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
  return h('a', {key: student, href}, student);
}

/**
 * @param {Submission} row
 * @param {number|undefined} test The one that the grid is narrowed to.
 */
function gridRow(row, test) {
  const {id, student, batchId, verdicts, late, regrading, overridden, review, note} = row;
  const hint = [
    late && say('late', '지각'), regrading && say('being graded', '채점 중'),
    overridden && say('overridden', '점수 조정'), ...row.mistakeNames ?? []
  ].filter(Boolean).join(', ');
  return h(
      'div', {key: student, class: 'grid-row', role: 'listitem', 'data-id': id}, studentLink(row),
      h('b', {}, standingText(row)),
      verdicts && row.marked ? verdictStrip(verdicts) :
                               h('span', {class: 'quiet why'}, review?.message ?? note),
      test !== undefined && batchId && verdicts ?
          h('a', {class: 'hint', href: addressOf({batch: batchId, case: test})},
            verdictText(verdicts[test])) :
          h('span', {class: 'quiet hint'}, hint));
}

/**
 * @param {GetGradebookResponse} book
 * @param {MouseEvent} event
 */
function cellAt({rows}, {target, clientX}) {
  const drawing = target instanceof Element && target.closest('svg');
  if (!drawing) return undefined;
  const {left, width} = drawing.getBoundingClientRect();
  const columns = drawing.viewBox.baseVal.width;
  const id = drawing.parentElement?.dataset.id;
  return {
    row: id === undefined ? undefined : rows?.find((row) => row.id === id),
    column: Math.max(0, Math.min(columns - 1, Math.floor((clientX - left) / width * columns))),
  };
}

/**
 * @param {HTMLElement} tip
 * @param {GetGradebookResponse} book
 * @param {PointerEvent} event
 */
function showTip(tip, book, event) {
  const cell = cellAt(book, event);
  tip.hidden = !cell;
  if (!cell) return;
  const {row, column} = cell;
  const {revision, tests} = book.summary;
  // A row of another revision may have other tests.
  const test = !row || row.revision === revision ? tests?.[column] : undefined;
  const outcome = row?.verdicts ?
      verdictText(row.verdicts[column]) :
      say(`${figure(test?.failed)} failed`, `${figure(test?.failed)}명 실패`);
  tip.textContent = `${test?.name ?? `#${column}`}: ${outcome}`;
  tip.style.left = `${Math.min(event.clientX, innerWidth - tip.offsetWidth - 24)}px`;
  tip.style.top = `${event.clientY + 18}px`;
}

/**
 * Those that the address asks for, in its order.
 * @param {GetGradebookResponse} book
 */
function gridRows({rows: all = [], summary}) {
  const {order, mistake, test: testName} = currentPlace();
  const search = searchText('student');
  const test = testName ? summary.tests?.findIndex(({name}) => name === testName) : undefined;
  /** @param {Submission} row */
  const failsTest = ({marked, revision, verdicts}) => test === undefined ||
      (marked && revision === summary.revision && verdicts?.[test] &&
       toneOf(verdicts[test]) !== 'good');
  const rows = all.filter(
      (row) => (!mistake || row.mistakeNames?.includes(mistake)) && failsTest(row) &&
          nameMatches(row.student, search));
  if (order)
    rows.sort((a, b) => ((a.points ?? -1) - (b.points ?? -1)) * (order === 'highest' ? -1 : 1));
  const none = all.length > 0 ? say('No student matches.', '조건에 맞는 학생이 없습니다.') : [
    say('Nobody has handed in yet. Students get their links from ',
        '아직 제출한 학생이 없습니다. 학생용 링크를 만드는 명령: '),
    h('code', {}, 'blizzard links')
  ];
  return [
    rows.length > 0 && failureRateRow(summary),
    h('div', {id: 'grid', role: 'list'},
      rows.length > 0 ? rows.map((row) => gridRow(row, test)) : emptyNote(none))
  ];
}

/**
 * @param {View} view
 * @param {GetGradebookResponse} book
 * @param {unknown} version That of `book`.
 */
export function gridCard(view, book, version) {
  const place = currentPlace();
  const tip = view.keep('tip', null, () => create('p', {class: 'tip', hidden: true}));
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    const {row, column} = cellAt(book, event) ?? {};
    if (row?.batchId) location.assign(addressOf({batch: row.batchId, case: column}));
  };
  const tones = [
    ['good', say('Passed', '통과')], ['wrong', say('Wrong answer', '오답')],
    ['limit', say('Over a limit', '제한 초과')], ['crash', say('Error', '에러')],
    ['idle', say('Skipped', '건너뜀')]
  ];
  return listCard(
      say('Students by tests', '학생별 테스트 결과'),
      h('div', {class: 'row'}, searchBox(view, 'student', say('Find a student', '학생 찾기')),
        choiceBox(
            view, 'order', say('Order', '정렬'),
            [
              ['', say('By name', '이름순')], ['lowest', say('Lowest first', '낮은 점수순')],
              ['highest', say('Highest first', '높은 점수순')]
            ]),
        ['mistake', 'test'].map(
            (name) => place[name] &&
                h('a',
                  {class: 'chip', 'aria-current': 'true', href: addressWith({[name]: undefined})},
                  `${place[name]} ×`))),
      h('ul', {class: 'legend'},
        tones.map(([tone, words]) => h('li', {}, h('span', {class: `swatch ${tone}`}), words))),
      h('div', {
        class: 'grid',
        onclick,
        onpointermove: (event) => showTip(tip, book, event),
        onpointerleave: () => tip.hidden = true
      },
        view.keep('grid', [version, place], () => gridRows(book)), tip));
}
