// The view of a class: how it has done as a whole, who needs a look, and the downloads.

import {mayAct} from './actions.js';
import {addressOf, addressWith} from './address.js';
import {isSaved} from './api.js';
import {ClassGrid, studentLink} from './class_grid.js';
import {historyCard, rejudgeCard} from './decisions.js';
import {h, refill} from './dom.js';
import {gradingProgress} from './home.js';
import {card, downloads, emptyNote, heading, shareBar, table} from './parts.js';
import {assignmentCard} from './set_up.js';
import {counted, dueText, figure, pointsText, say, standingText} from './words.js';

const naturalOrder = new Intl.Collator(undefined, {numeric: true});

/**
 * @param {import('./view.js').View} view
 * @param {string} assignmentId
 */
async function wholeGradebook(view, assignmentId) {
  const book = await view.call('GetGradebook', {assignmentId});
  const rows = book.rows ??= [];
  for (let pageToken = book.nextPageToken; pageToken;) {
    const page = await view.call('GetGradebook', {assignmentId, pageToken});
    rows.push(...page.rows ?? []);
    pageToken = page.nextPageToken;
  }
  rows.push(...book.missing ?? []);
  rows.sort((a, b) => naturalOrder.compare(a.student, b.student));
  return book;
}

/**
 * @param {GetGradebookResponse} book
 * @param {Content} buttons
 */
function totalsOf({summary, assignment}, buttons) {
  const marked = summary.spread !== undefined;
  /** @type {[string, Content][]} */
  const tiles = [
    [say('Students', '학생'), figure(summary.studentCount)],
    [say('Full marks', '만점'), figure(summary.fullMarksCount)],
    [say('Mean', '평균'), marked ? figure(summary.meanPoints) : '–'],
    [say('Median', '중앙값'), marked ? figure(summary.medianPoints) : '–'],
  ];
  return [
    h('div', {class: 'row spread'},
      heading(
          assignment.id, assignment.title, counted(summary.testCount, 'test', '테스트 #개'),
          counted(assignment.maxPoints, 'point', '#점 만점'), dueText(assignment.marking?.due),
          !isSaved && gradingProgress(assignment)),
      buttons),
    assignment.regradingCount && !isSaved ?
        h('p', {class: 'notice'},
          say(`A regrade is under way, with ${
                  figure(assignment.regradingCount)} left. These are the marks from before it.`,
              `재채점 중입니다(${
                  figure(assignment.regradingCount)}건 남음). 아래는 재채점 전의 점수입니다.`)) :
        null,
    h('dl', {class: 'tiles'},
      tiles.map(
          ([words, value]) => h('div', {class: 'card'}, h('dt', {}, words), h('dd', {}, value)))),
  ];
}

/**
 * Ten equal ranges and then full marks, or for a few whole points, a bar for each.
 * @param {ClassSummary} summary
 */
function spreadCard({spread = [], maxPoints = 0}) {
  const ranges = Number.isInteger(maxPoints) && maxPoints <= 10 ? maxPoints : 10;
  const counts = new Array(ranges + 1).fill(0);
  for (const {points = 0, students} of spread) {
    counts[points >= maxPoints ? ranges : Math.floor(points * ranges / maxPoints)] += students;
  }
  const most = Math.max(...counts);
  return card(
      say('The spread of marks', '점수 분포'),
      most === 0 ?
          emptyNote(say('There are no marks yet.', '아직 점수가 없습니다.')) :
          h('ol', {id: 'spread', class: 'histogram'}, counts.map((students, i) => {
            const from = figure(Math.round(10 * maxPoints * (ranges ? i / ranges : 1)) / 10);
            const column = h('span', {class: i === ranges ? 'good' : ''});
            column.style.height = `${students / most * 170}px`;
            return h(
                'li',
                {title: say(`From ${from} points: ${students}`, `${from}점부터: ${students}명`)},
                h('b', {}, students ? figure(students) : ''), column, h('small', {}, from));
          })));
}

/** @param {ClassSummary} summary */
function mistakesCard({mistakes = [], studentCount = 0}) {
  return card(
      say('The commonest mistakes', '가장 흔한 실수'),
      mistakes.length === 0 ?
          emptyNote(say('No known mistake has been found.', '알려진 실수가 발견되지 않았습니다.')) :
          h('div', {id: 'mistakes', class: 'scrolls'},
            mistakes.map(({mistake: {name, advice}, students}) => {
              const words = counted(students, 'student', '#명');
              return h(
                  'a', {class: 'common', href: addressWith({mistake: name})},
                  h('span', {class: 'row spread'}, h('code', {}, name), words),
                  shareBar([['wrong', students], ['none', studentCount - students]], words),
                  h('small', {}, advice));
            })));
}

/**
 * Empty if nobody need look at it.
 * @param {Submission} row
 */
export function whyReview({review, regradeFailed, note}) {
  if (regradeFailed) return `${say('Grading did not finish', '채점을 마치지 못함')}: ${note}`;
  return review?.message ?? '';
}

/**
 * Null if it would have no rows.
 * @param {string} id
 * @param {string} title
 * @param {string[]} columns
 * @param {Content[][]} rows
 */
function listCard(id, title, columns, rows) {
  if (rows.length === 0) return null;
  return card(
      `${title} (${figure(rows.length)})`, h('div', {id, class: 'scrolls'}, table(columns, rows)));
}

/** @param {Submission} row */
const previousText = ({previousPoints, previousMaxPoints}) => previousPoints === undefined ?
    say('To review', '확인 필요') :
    pointsText({points: previousPoints, maxPoints: previousMaxPoints});

/** @param {GetGradebookResponse} book */
function attentionCards(
    {rows = [], withdrawn = [], assignment, summary: {differingToolchains = [], identical = []}}) {
  /** @param {Submission} row */
  const isMissing = ({review}) => review?.code === 'no_submission';
  const byName = new Map(rows.map((row) => [row.student, row]));
  /** @param {string|undefined} student */
  const linkTo = (student = '') => studentLink(
      byName.get(student) ?? {student, assignmentId: assignment.id, state: 'STATE_MISSING'});
  const [student, why] = [say('Student', '학생'), say('Why', '이유')];
  return [
    listCard(
        'review', say('To review', '확인 필요'), [student, why],
        rows.filter((row) => whyReview(row) && !isMissing(row))
            .map((row) => [studentLink(row), whyReview(row)])),
    listCard(
        'missing', say('Handed in nothing', '미제출'), [student],
        rows.filter(isMissing).map((row) => [studentLink(row)])),
    listCard(
        'identical', say('Identical programs', '똑같은 프로그램'), [say('Students', '학생')],
        identical.map(({names = []}) => [h('div', {class: 'row'}, names.map(linkTo))])),
    listCard(
        'withdrawn', say('Withdrawn', '제외됨'), [student],
        withdrawn.map((each) => [linkTo(each.student)])),
    listCard(
        'moved', say('Moved in the regrade', '재채점으로 바뀐 점수'),
        [student, `>${say('Before', '이전')}`, `>${say('Now', '현재')}`],
        rows.filter(({moved}) => moved)
            .map(
                (row) =>
                    [studentLink(row), previousText(row), h('strong', {}, standingText(row))])),
    listCard(
        'earlier', say('An earlier version counts', '이전 제출이 반영됨'), [student, why],
        rows.filter(({latestId, note}) => latestId && note)
            .map((row) => [studentLink(row), row.note])),
    listCard(
        'toolchains', say('Graded with different toolchains', '서로 다른 도구로 채점됨'),
        [say('Language', '언어'), say('Toolchain', '도구'), `>${say('Students', '학생')}`],
        differingToolchains.map(
            ({language, toolchain, students}) => [language, toolchain, figure(students)])),
  ];
}

/**
 * @param {import('./view.js').View} view
 * @param {string} assignmentId
 */
function downloadButtons(view, assignmentId) {
  const formats = [
    ['csv', 'csv', 'CSV'], ['json', 'json', 'JSON'], ['junit', 'xml', 'JUnit'],
    ['html', 'html', 'HTML']
  ];
  return downloads(
      formats.slice(0, isSaved ? 1 : undefined)
          .map(([format, suffix, words]) => ({
                 id: format,
                 words,
                 name: `${assignmentId}.${suffix}`,
                 fetch: async () =>
                     [(await view.call('ExportGradebook', {assignmentId, format})).text ?? '']
               })));
}

/**
 * @param {import('./view.js').View} view
 * @param {string} assignmentId
 */
export async function classView(view, assignmentId) {
  let book = await wholeGradebook(view, assignmentId);
  const events = h('div', {class: 'stack'});
  const showHistory = async () => isSaved || refill(events, await historyCard(view, assignmentId));
  const [acts] = await Promise.all([mayAct(view), showHistory()]);
  const [totals, overview] = [h('div', {class: 'stack'}), h('div', {class: 'pairs'})];
  const grid = new ClassGrid(book);
  const buttons = downloadButtons(view, book.assignment.id);
  const showTotals = () => {
    refill(totals, totalsOf(book, buttons));
    refill(overview, spreadCard(book.summary), mistakesCard(book.summary), attentionCards(book));
  };
  showTotals();
  let readAt = performance.now();
  view.keepFresh(async () => {
    const {assignment} = await view.call('GetAssignment', {assignmentId});
    // That a worker has come, gone or begun is no change to the assignment.
    const mayHaveMoved = assignment.waitingCount && performance.now() - readAt > 5000;
    if (assignment.updateTime === book.assignment.updateTime && !mayHaveMoved) return;
    if (assignment.eventCount !== book.assignment.eventCount) await showHistory();
    const before = book.assignment.updateTime;
    book = await wholeGradebook(view, assignmentId);
    readAt = performance.now();
    if (book.assignment.updateTime !== before) showTotals();
    grid.update(book);
  });
  view.list = grid.element;
  view.title = book.assignment.id;
  if (!isSaved) view.trail = [[say('The course', '강의'), addressOf({course: ''})]];
  return [
    totals, overview, grid.element,
    acts &&
        h('div', {class: 'pairs'}, assignmentCard(view, assignmentId),
          rejudgeCard(view, assignmentId)),
    events
  ];
}
