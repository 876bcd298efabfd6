// The staff's decisions about one student, rejudging, and the history of both.

import {Actions, confirmed, control, field} from './actions.js';
import {h} from './dom.js';
import {card, scroller, table} from './parts.js';
import {versionOf} from './versions.js';
import {counted, dueText, figure, say, standingText, timeText} from './words.js';

/** @param {Submission|undefined} row */
const markText = (row) => row ? standingText(row) : say('none', '없음');

/**
 * Of the class, or of one student.
 * @param {View} view
 * @param {RejudgeRequest} request
 */
async function rejudge(view, request) {
  const whom = request.student ?? say('the whole class', '전체');
  const agreed = await confirmed(
      say(`Rejudge ${whom}?`, `${whom} 재채점을 할까요?`), say('Rejudge', '재채점'),
      say('The programs are built and run afresh, which can lower marks.',
          '프로그램을 처음부터 다시 빌드하고 실행하므로 점수가 내려갈 수 있습니다.'));
  if (!agreed) return '';
  await view.call('Rejudge', {...request, reason: control('reason').value});
  control('reason').value = '';
  return say('The rejudging has begun.', '재채점을 시작했습니다.');
}

const reasonField = () =>
    field('reason', say('Reason, for the history', '사유 (기록에 남습니다)'), {maxlength: 300});

/**
 * @param {View} view
 * @param {string} assignmentId
 */
export function rejudgeCard(view, assignmentId) {
  const actions = Actions.of(view, 'rejudged');
  return card(
      say('Rejudge', '재채점'),
      h('div', {class: 'row'}, reasonField(),
        actions.button(
            'rejudge', say('Rejudge the class', '전체 재채점'),
            () => rejudge(view, {assignmentId}))),
      actions.report);
}

/**
 * Even an extension can lower a mark, by making a worse hand-in punctual. So each decision is shown
 * with its effect, which the server works out, before it is recorded.
 * @param {View} view
 * @param {UpdateStudentRequest} request
 * @param {string} words
 * @param {Submission[]} versions
 */
async function decide(view, request, words, versions) {
  const {assignmentId, student} = request;
  const {row: before} = await view.call('GetStudent', {assignmentId, student});
  const {event, row, warnings} = await view.call('UpdateStudent', {...request, validateOnly: true});
  if (!event) return say('That would change nothing.', '바뀌는 것이 없습니다.');
  const chosen = request.decision?.submissionId;
  const version = chosen ? ` ${versionOf(chosen, versions)}` : '';
  const effect = `${say('The mark', '점수')}: ${markText(before)} → ${markText(row)}`;
  if (!await confirmed(
          `${student}${version}: ${words}?`, words, h('strong', {}, effect), event.changes,
          warnings))
    return '';
  await view.call('UpdateStudent', request);
  for (const id of ['reason', 'due', 'points']) control(id).value = '';
  return view.refresh();
}

/**
 * Those that hold now.
 * @param {Decision} decisions
 * @param {Submission[]} versions
 */
export function decisionFacts({due, points, submissionId, withdraw}, versions) {
  const version = versionOf(submissionId, versions);
  return [
    withdraw && say('Withdrawn', '제외됨'),
    due && `${say('Extension', '기한 연장')}: ${dueText(due)}`,
    points !== undefined && say(`Mark set to ${figure(points)}`, `${figure(points)}점으로 조정됨`),
    submissionId && say(`Version ${version} was chosen`, `${version} 제출을 반영하도록 지정됨`),
  ];
}

/**
 * @param {View} view
 * @param {string} assignmentId
 * @param {GetStudentResponse} standing
 * @param {Submission[]} versions The newest first.
 * @param {string} [shownId] That of the one in view.
 */
export function decisionsCard(view, assignmentId, {student, decisions = {}}, versions, shownId) {
  const actions = Actions.of(view, 'decided');
  const due = field('due', say('Their own due time', '이 학생의 마감'), {type: 'datetime-local'});
  const points = field('points', say('Points', '점수'), {type: 'number', min: 0, step: 'any'});
  const version =
      h('select', {id: 'version', 'aria-label': say('Version', '제출')},
        versions.map(
            (each, i) =>
                h('option', {key: each.id, value: each.id, selected: each.id === shownId},
                  `#${versions.length - i}: ${standingText(each)}`)));
  /** @param {string} id */
  const given = (id) => {
    const input = control(id);
    if (input.value.trim()) return input.value;
    input.focus();
    throw new Error(`${say('Fill this in first', '먼저 입력하세요')}: ${input.ariaLabel}`);
  };
  /**
   * @param {string} id
   * @param {string} words
   * @param {() => Decision} decision
   */
  const button = (id, words, decision) => actions.button(
      id, words,
      () => decide(
          view, {assignmentId, student, decision: decision(), reason: control('reason').value},
          words, versions));
  /** @type {(first: Sketch, ...rest: Content[]) => Content} */
  const line = (first, ...rest) => h('div', {key: first.attributes.id, class: 'row'}, first, rest);
  const override = () => {
    const decision = {points: Number(given('points'))};
    given('reason');
    return decision;
  };
  return card(
      say('Decisions', '담당자 조치'), reasonField(),
      line(
          due,
          button(
              'extend', say('Extend', '기한 연장'),
              () => ({due: new Date(given('due')).toISOString()}))),
      line(points, button('override', say('Set the mark', '점수 조정'), override)),
      versions.length > 1 &&
          line(
              version,
              button(
                  'count', say('Make it count', '이 제출 반영'),
                  () => ({submissionId: control('version').value}))),
      line(
          decisions.withdraw ?
              button('withdraw', say('Reinstate', '제외 취소'), () => ({reinstate: true})) :
              button('withdraw', say('Withdraw', '과제에서 제외'), () => ({withdraw: true})),
          versions.length > 0 &&
              actions.button(
                  'rejudge', say('Rejudge', '재채점'),
                  () => rejudge(view, {assignmentId, student})),
          Object.keys(decisions).length > 0 &&
              button('reset', say('Undo all decisions', '모든 조치 취소'), () => ({reset: true}))),
      actions.report);
}

/** @type {Partial<Record<EventKind, string>>} */
const EVENT_KINDS = {
  KIND_REVISION: say('Revision', '과제 변경'),
  KIND_DECISION: say('Decision', '조치'),
  KIND_REJUDGE: say('Rejudging', '재채점'),
  KIND_UPGRADE: say('Upgrade', '업그레이드'),
  KIND_DELETION: say('Deletion', '삭제'),
};

/**
 * The latest first.
 * @param {View} view
 * @param {string} assignmentId
 */
export async function historyCard(view, assignmentId) {
  const events = [];
  for (let pageToken; pageToken !== '';) {
    /** @type {Replies['ListEvents']} */
    const page = await view.call('ListEvents', {assignmentId, pageToken});
    events.push(...page.events ?? []);
    pageToken = page.nextPageToken ?? '';
  }
  const rows = events.reverse().map(
      ({time, author, kind, revision, testCount, student, changes = [], reason}) => [
          [timeText(time), h('small', {}, author)], [
            [EVENT_KINDS[kind], revision, student].filter(Boolean).join(' '),
            h('small', {},
              revision === 1 ? counted(testCount, 'test', '테스트 #개') : changes.join('; ')),
            reason && h('small', {}, `${say('Reason', '사유')}: ${reason}`)
          ]]);
  return card(
      say('History', '기록'),
      scroller(
          'history', table([say('When, and who', '시각과 담당자'), say('What', '내용')], rows)));
}
