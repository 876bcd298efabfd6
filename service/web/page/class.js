// The view of a class: how it has done as a whole, who needs a look, and the downloads.

import {mayAct} from './actions.js';
import {addressWith} from './address.js';
import {isSaved} from './api.js';
import {gridCard, studentLink} from './class_grid.js';
import {historyCard, rejudgeCard} from './decisions.js';
import {h} from './dom.js';
import {downloads} from './files.js';
import {gradingProgress} from './home.js';
import {card, emptyNote, heading, scroller, shareBar, table} from './parts.js';
import {assignmentCard} from './set_up.js';
import {counted, dueText, figure, pointsText, say, standingText, timeText} from './words.js';

const naturalOrder = new Intl.Collator(undefined, {numeric: true});

/**
 * @param {View} view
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

/** @param {Submission} row */
const isMissing = ({review}) => review?.code === 'no_submission';

/** @param {Submission} row */
const needsReview = (row) => whyReview(row) && !isMissing(row);

/** @param {GetGradebookResponse} book */
function progressOf({rows = [], assignment}) {
  const toReview = rows.filter(needsReview).length;
  if (assignment.waitingCount) return gradingProgress(assignment);
  if (rows.some(({waiting}) => waiting)) return say('Being graded', '채점 중');
  if (toReview > 0) {
    return h(
        'span', {class: 'badge limit'},
        say(`${figure(toReview)} to review`, `확인 필요 ${figure(toReview)}건`));
  }
  return rows.some(({id}) => id) && say('All graded', '채점 완료');
}

/** @param {GetGradebookResponse} book */
function regradeNotice({summary, assignment: {regradingCount, revision}}) {
  if (!regradingCount) return null;
  const left = figure(regradingCount);
  return h(
      'p', {id: 'regrade', class: 'notice'},
      isSaved ?
          say(`A regrade was under way when this was saved, with ${left} left.`,
              `저장할 때 재채점 중이었습니다(${left}건 남음).`) :
          say(`A regrade is under way, with ${left} left.`, `재채점 중입니다(${left}건 남음).`),
      revision !== summary.revision &&
          say(` These marks are from revision ${summary.revision}, not yet from ${revision}.`,
              ` 아래 점수는 ${revision}판이 아닌 ${summary.revision}판의 것입니다.`));
}

/**
 * All of it is of the revision that the marks are from.
 * @param {GetGradebookResponse} book
 * @param {Content} buttons
 */
function totalsOf(book, buttons) {
  const {summary, assignment} = book;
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
          counted(summary.maxPoints, 'point', '#점 만점'),
          assignment.revision === summary.revision && dueText(assignment.marking?.due),
          isSaved && `${say('Last change', '마지막 변경')} ${timeText(assignment.updateTime)}`,
          progressOf(book)),
      buttons),
    regradeNotice(book),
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
            const column =
                h('span',
                  {class: i === ranges ? 'good' : '', style: `height: ${students / most * 170}px`});
            return h(
                'li',
                {title: say(`From ${from} points: ${students}`, `${from}점부터: ${students}명`)},
                h('b', {}, students ? figure(students) : ''), column, h('small', {}, from));
          })));
}

/**
 * A link that narrows the grid to just the students whom it counts.
 * @param {'mistake'|'test'} kind
 * @param {string} name
 * @param {number} students
 * @param {ClassSummary} summary
 * @param {string} [advice]
 */
function tally(kind, name, students, {studentCount = 0}, advice) {
  const words = counted(students, 'student', '#명');
  const href = addressWith({student: undefined, mistake: undefined, test: undefined, [kind]: name});
  return h(
      'a', {key: name, class: 'common', href},
      h('span', {class: 'row spread'}, h('code', {}, name), words),
      shareBar([['wrong', students], ['none', studentCount - students]], words),
      advice && h('small', {}, advice));
}

/** @param {ClassSummary} summary */
function mistakesCard(summary) {
  return card(
      say('The commonest mistakes', '가장 흔한 실수'),
      summary.mistakes ?
          scroller(
              'mistakes',
              summary.mistakes.map(
                  ({mistake: {name, advice}, students}) =>
                      tally('mistake', name, students, summary, advice))) :
          emptyNote(say('No known mistake has been found.', '알려진 실수가 발견되지 않았습니다.')));
}

/** @param {ClassSummary} summary */
function hardestTestsCard(summary) {
  const MOST_LISTED = 50;
  const tests = (summary.tests ?? [])
                    .filter(({failed}) => failed)
                    .sort((a, b) => (b.failed ?? 0) - (a.failed ?? 0))
                    .slice(0, MOST_LISTED);
  return card(
      say('The most failed tests', '가장 많이 틀린 테스트'),
      tests.length > 0 &&
          scroller('hardest', tests.map(({name = '',
                                          failed = 0}) => tally('test', name, failed, summary))));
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
function tableCard(id, title, columns, rows) {
  if (rows.length === 0) return null;
  return h(
      'section', {key: id, class: 'card'}, h('h2', {}, `${title} (${figure(rows.length)})`),
      scroller(id, table(columns, rows)));
}

/** @param {Submission} row */
const previousText = ({previousPoints, previousMaxPoints}) => previousPoints === undefined ?
    say('To review', '확인 필요') :
    pointsText({points: previousPoints, maxPoints: previousMaxPoints});

/** @param {GetGradebookResponse} book */
function attentionCards(
    {rows = [], withdrawn = [], assignment, summary: {differingToolchains = [], identical = []}}) {
  const byName = new Map(rows.map((row) => [row.student, row]));
  /** @param {string|undefined} student */
  const linkTo = (student = '') => studentLink(
      byName.get(student) ?? {student, assignmentId: assignment.id, state: 'STATE_MISSING'});
  const [student, why] = [say('Student', '학생'), say('Why', '이유')];
  return [
    tableCard(
        'review', say('To review', '확인 필요'), [student, why],
        rows.filter(needsReview).map((row) => [studentLink(row), whyReview(row)])),
    tableCard(
        'missing', say('Handed in nothing', '미제출'), [student],
        rows.filter(isMissing).map((row) => [studentLink(row)])),
    tableCard(
        'identical', say('Identical programs', '똑같은 프로그램'), [say('Students', '학생')],
        identical.map(({names = []}) => [h('div', {class: 'row'}, names.map(linkTo))])),
    tableCard(
        'withdrawn', say('Withdrawn', '제외됨'), [student],
        withdrawn.map((each) => [linkTo(each.student)])),
    tableCard(
        'moved', say('Moved in the regrade', '재채점으로 바뀐 점수'),
        [student, `>${say('Before', '이전')}`, `>${say('Now', '현재')}`],
        rows.filter(({moved}) => moved)
            .map(
                (row) =>
                    [studentLink(row), previousText(row), h('strong', {}, standingText(row))])),
    tableCard(
        'earlier', say('An earlier version counts', '이전 제출이 반영됨'), [student, why],
        rows.filter(({latestId, note}) => latestId && note)
            .map((row) => [studentLink(row), row.note])),
    tableCard(
        'toolchains', say('Graded with different toolchains', '서로 다른 도구로 채점됨'),
        [say('Language', '언어'), say('Toolchain', '도구'), `>${say('Students', '학생')}`],
        differingToolchains.map(
            ({language, toolchain, students}) => [language, toolchain, figure(students)])),
  ];
}

/**
 * @param {View} view
 * @param {string} assignmentId
 */
function downloadButtons(view, assignmentId) {
  const formats = [
    ['csv', 'csv', 'CSV'], ['json', 'json', 'JSON'], ['junit', 'xml', 'JUnit'],
    ['html', 'html', 'HTML']
  ];
  return downloads(
      view,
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
 * @param {View} view
 * @param {string} assignmentId
 */
export async function classView(view, assignmentId) {
  const now = isSaved ? undefined : (await view.call('GetAssignment', {assignmentId})).assignment;
  // That a worker has come, gone or begun is no change to the assignment, nor is a new roster.
  const version = [now, Math.floor(performance.now() / (now?.waitingCount ? 5000 : 30_000))];
  const [book, history, acts] = await Promise.all([
    view.keep('book', version, () => wholeGradebook(view, assignmentId)),
    now &&
        view.keep(
            'history', [now.createTime, now.eventCount], () => historyCard(view, assignmentId)),
    mayAct(view)
  ]);
  const {summary, assignment} = book;
  view.pause = 1000;
  view.title = assignment.id;
  view.place = {assignment: assignment.id};
  view.trail = isSaved ? [] : [[say('The course', '강의'), {course: ''}]];
  return [
    totalsOf(book, downloadButtons(view, assignment.id)),
    h('div', {id: 'overview', class: 'pairs'}, spreadCard(summary), mistakesCard(summary),
      hardestTestsCard(summary), view.keep('attention', version, () => attentionCards(book))),
    gridCard(view, book, version),
    acts &&
        h('div', {class: 'pairs'}, assignmentCard(view, assignmentId),
          rejudgeCard(view, assignmentId)),
    history
  ];
}
