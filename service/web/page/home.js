// The first view: assignments and batches, as they progress.

import {addressOf, addressWith, currentPlace} from './address.js';
import {BATCH_STATES, stateBadge} from './batch.js';
import {h, refill} from './dom.js';
import {card, choiceBox, emptyNote, heading, searchBox, shareBar, table, verdictBar} from './parts.js';
import {counted, figure, say, timeText, toneOf} from './words.js';

const BATCHES_PER_PAGE = 25;

/** @param {Assignment} assignment */
export function gradingProgress({submissionCount = 0, waitingCount = 0}) {
  if (waitingCount === 0) return submissionCount > 0 && say('All graded', '채점 완료');
  const words = counted(waitingCount, 'submission', '제출 #건') + say(' to grade', ' 채점 대기');
  return h(
      'div', {class: 'progress'}, words,
      shareBar([['good', submissionCount - waitingCount], ['idle', waitingCount]], words));
}

/** @param {Assignment[]} assignments */
function assignmentsTable(assignments) {
  return table(
      [
        say('Assignment', '과제'), `>${say('Students', '학생')}`, `>~${say('Tests', '테스트')}`,
        say('Progress', '진행'), `~${say('Last change', '마지막 변경')}`
      ],
      assignments.map(
          (assignment) =>
              [h('a', {href: addressOf({assignment: assignment.id})}, assignment.id),
               figure(assignment.studentCount),
               figure(assignment.testCount),
               gradingProgress(assignment),
               timeText(assignment.updateTime),
  ]));
}

/** @param {Batch[]} batches */
function batchesTable(batches) {
  return table(
      [
        say('Batch', '배치'), `~${say('State', '상태')}`, say('Passed', '통과'),
        `~${say('Created', '만든 시각')}`
      ],
      batches.map((batch) => {
        const passed =
            (batch.verdictCounts ?? [])
                .reduce(
                    (sum, {verdict, count}) => sum + (toneOf(verdict) === 'good' ? count : 0), 0);
        return [
          h('a', {href: addressOf({batch: batch.id})}, batch.id),
          stateBadge(batch),
          h('div', {class: 'progress'}, `${figure(passed)} / ${figure(batch.caseCount)}`,
            verdictBar(batch)),
          timeText(batch.createTime),
        ];
      }));
}

/** @param {import('./view.js').View} view */
export async function listAssignments(view) {
  const all = [];
  for (let pageToken; pageToken !== '';) {
    /** @type {Replies['ListAssignments']} */
    const page = await view.call('ListAssignments', {pageToken});
    all.push(...page.assignments ?? []);
    pageToken = page.nextPageToken ?? '';
  }
  return all;
}

/**
 * With several filters the server's pages may be short, so this reads on until one is full.
 * @param {import('./view.js').View} view
 */
async function listBatches(view) {
  const {prefix, state, label = '', page} = currentPlace();
  const [, key, value] = label.match(/^([^=]+)=(.*)$/) ?? [];
  const batches = [];
  let pageToken = page;
  do {
    /** @type {Replies['ListBatches']} */
    const reply = await view.call('ListBatches', {
      idPrefix: prefix,
      state: /** @type {BatchState} */ (state),
      labels: key ? {[key]: value} : undefined,
      pageToken,
      pageSize: BATCHES_PER_PAGE - batches.length
    });
    batches.push(...reply.batches ?? []);
    pageToken = reply.nextPageToken ?? '';
  } while (pageToken && batches.length < BATCHES_PER_PAGE);
  return {batches, older: pageToken};
}

/** @param {import('./view.js').View} view */
export async function homeView(view) {
  const [assignmentRows, batchRows] =
      [h('div', {id: 'assignments'}), h('div', {id: 'batches', class: 'stack'})];
  let [shown, turn] = ['', 0];
  const refresh = async () => {
    const mine = ++turn;
    const {prefix = '', state, label, page} = currentPlace();
    const [all, {batches, older}] = await Promise.all([listAssignments(view), listBatches(view)]);
    if (mine !== turn || shown === (shown = JSON.stringify([location.hash, all, batches]))) return;
    const assignments = all.filter(({id}) => id.startsWith(prefix));
    const noMatch = () => emptyNote(say('None matches.', '조건에 맞는 것이 없습니다.'));
    /** @param {string} command */
    const noneYet = (command) => emptyNote(
        say('None yet. Make one with ', '아직 없습니다. 만드는 명령: '), h('code', {}, command));
    refill(
        assignmentRows,
        assignments.length > 0 ? assignmentsTable(assignments) :
            prefix             ? noMatch() :
                                 noneYet('blizzard assign week-3 --tests tests/'));
    refill(
        batchRows,
        batches.length > 0                   ? batchesTable(batches) :
            prefix || state || label || page ? noMatch() :
                                               noneYet('blizzard submit tests/ --id first'),
        h('nav', {class: 'row', 'aria-label': say('Pages', '페이지')},
          page &&
              h('a', {id: 'newest', class: 'button', href: addressWith({page: undefined})},
                say('Newest', '최신')),
          older &&
              h('a', {id: 'older', class: 'button', href: addressWith({page: older})},
                say('Older', '이전 배치'))));
  };
  await refresh();
  view.keepFresh(refresh, () => 1500);

  const refilter = () => view.attempt(refresh);
  const fromTheStart = {page: undefined};
  /** @type {[string, string][]} */
  const states = Object.entries(BATCH_STATES).map(([state, [, words]]) => [state, words]);
  return [
    h('div', {class: 'row spread'}, heading(say('Assignments and batches', '과제와 배치')),
      searchBox('prefix', say('Id starts with…', 'ID의 앞부분으로 찾기'), refilter, fromTheStart)),
    card(
        say('Assignments', '과제'),
        h('div', {class: 'row'},
          h('a', {id: 'course', class: 'button', href: addressOf({course: ''})},
            say('The course: totals, roster and links', '강의: 합계, 명단, 링크'))),
        assignmentRows),
    card(
        say('Batches', '배치'),
        h('div', {class: 'row'},
          choiceBox(
              'state', say('State', '상태'), [['', say('Any state', '모든 상태')], ...states],
              refilter, fromTheStart),
          searchBox('label', say('Label: key=value', '레이블: 키=값'), refilter, fromTheStart)),
        batchRows),
  ];
}
