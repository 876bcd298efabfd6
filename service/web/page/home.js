// The first view: assignments and batches, as they progress.

import {addressOf, addressWith, currentPlace} from './address.js';
import {BATCH_STATES, stateBadge} from './batch.js';
import {h} from './dom.js';
import {choiceBox, searchBox, searchText} from './filters.js';
import {card, emptyNote, heading, labelsOf, listCard, shareBar, table, verdictBar} from './parts.js';
import {counted, figure, say, timeText, toneOf} from './words.js';

const BATCHES_PER_PAGE = 25;

/** @param {Assignment} assignment */
export function gradingProgress({submissionCount = 0, waitingCount = 0}) {
  if (waitingCount === 0) return submissionCount > 0 && say('None waiting', '대기 없음');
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
          [
            h('a', {href: addressOf({batch: batch.id})}, batch.id),
            h('p', {class: 'labels'}, labelsOf(batch))
          ],
          stateBadge(batch),
          h('div', {class: 'progress'}, `${figure(passed)} / ${figure(batch.caseCount)}`,
            verdictBar(batch)),
          timeText(batch.createTime),
        ];
      }));
}

/** @param {View} view */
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
 * One whole label is looked up in an index. Anything else is searched for.
 * @return {ListBatchesRequest}
 */
function labelFilter() {
  const labelSearch = searchText('label');
  const [, key, value] = labelSearch.match(/^([\w.-]{1,64})\s*=\s*([^=]+)$/) ?? [];
  return key ? {labels: {[key]: value}} : {labelSearch};
}

/**
 * With several filters the server's pages may be short, so this reads on for a while to fill one.
 * @param {View} view
 */
async function listBatches(view) {
  const {state, page} = currentPlace();
  const batches = [];
  let [pageToken, calls] = [page, 0];
  do {
    /** @type {Replies['ListBatches']} */
    const reply = await view.call('ListBatches', {
      idPrefix: searchText('prefix'),
      state: /** @type {BatchState} */ (state),
      ...labelFilter(),
      pageToken,
      pageSize: BATCHES_PER_PAGE - batches.length
    });
    batches.push(...reply.batches ?? []);
    pageToken = reply.nextPageToken ?? '';
  } while (pageToken && batches.length < BATCHES_PER_PAGE && ++calls < 10);
  return {batches, older: pageToken};
}

/** @param {View} view */
export async function homeView(view) {
  const {state, label, page} = currentPlace();
  const prefix = searchText('prefix');
  const [all, {batches, older}] = await Promise.all([listAssignments(view), listBatches(view)]);
  const assignments = all.filter(({id}) => id.startsWith(prefix));
  view.place = {};

  const noMatch = emptyNote(say('None matches.', '조건에 맞는 것이 없습니다.'));
  /** @param {string} command */
  const noneYet = (command) => emptyNote(
      say('None yet. Make one with ', '아직 없습니다. 만드는 명령: '), h('code', {}, command));
  const noBatches = older ?
      emptyNote(say('None of the latest matches.', '최근 배치 중에는 조건에 맞는 것이 없습니다.')) :
      prefix || state || label || page ? noMatch :
                                         noneYet('blizzard submit tests/ --id first');
  const fromTheStart = {page: undefined};
  /** @type {[string, string][]} */
  const states = Object.entries(BATCH_STATES).map(([state, [, words]]) => [state, words]);
  return [
    h('div', {class: 'row spread'}, heading(say('Assignments and batches', '과제와 배치')),
      searchBox(view, 'prefix', say('Id starts with…', 'ID의 앞부분으로 찾기'), fromTheStart)),
    card(
        say('Assignments', '과제'),
        h('div', {class: 'row'},
          h('a', {id: 'course', class: 'button', href: addressOf({course: ''})},
            say('The course: totals, roster and links', '강의: 합계, 명단, 링크'))),
        h('div', {id: 'assignments'},
          assignments.length > 0 ? assignmentsTable(assignments) :
              prefix             ? noMatch :
                                   noneYet('blizzard assign week-3 --tests tests/'))),
    listCard(
        say('Batches', '배치'),
        h('div', {class: 'row'},
          choiceBox(
              view, 'state', say('State', '상태'), [['', say('Any state', '모든 상태')], ...states],
              fromTheStart),
          searchBox(
              view, 'label', say('Label: words, or key=value', '레이블: 낱말 또는 키=값'),
              fromTheStart)),
        h('div', {id: 'batches', class: 'stack'},
          batches.length > 0 ? batchesTable(batches) : noBatches,
          h('nav', {class: 'row', 'aria-label': say('Pages', '페이지')},
            page &&
                h('a', {id: 'newest', class: 'button', href: addressWith({page: undefined})},
                  say('Newest', '최신')),
            older &&
                h('a', {id: 'older', class: 'button', href: addressWith({page: older})},
                  say('Older', '이전 배치'))))),
  ];
}
