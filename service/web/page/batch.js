// The view of one batch.

import {addressOf} from './address.js';
import {isSaved} from './api.js';
import {caseList} from './case_list.js';
import {h, refill} from './dom.js';
import {card, diagnosisCard, groupsTable, heading} from './parts.js';
import {savedReply} from './saved.js';
import {counted, pointsText, say, timeText, toneOf} from './words.js';

/** @type {Record<string, [tone: string, words: string]>} */
export const BATCH_STATES = {
  STATE_OPEN: ['limit', say('Open', '열림')],
  STATE_RUNNING: ['limit', say('Running', '채점 중')],
  STATE_COMPLETED: ['idle', say('Completed', '완료')],
  STATE_CANCELLED: ['idle', say('Cancelled', '취소됨')],
  STATE_FAILED: ['wrong', say('Failed', '실패')],
};

/** @param {Batch} batch */
export function stateBadge({state}) {
  const [tone, words] = BATCH_STATES[state ?? ''] ?? ['limit', say('Unfinished', '끝나지 않음')];
  return h('span', {class: `badge ${tone}`}, words);
}

/**
 * The views above a batch: its class and its submission, if it has them.
 * @param {Batch} batch
 * @return {[string, string][]}
 */
export function trailOf({assignmentId: assignment, submissionId, student = ''}) {
  if (assignment === undefined) return [];
  return [
    [assignment, addressOf({assignment})],
    [student, addressOf({assignment, submission: submissionId})]
  ];
}

/** @param {Batch} batch */
function batchHeading(batch) {
  const labels =
      Object.entries(batch.labels ?? {}).filter(([key]) => !key.startsWith('blizzard.')).sort();
  return heading(
      batch.id ?? say('Results', '채점 결과'), stateBadge(batch),
      counted(batch.caseCount, 'case', '케이스 #개'),
      batch.warnedCount ? say(`${batch.warnedCount} with warnings`, `경고 ${batch.warnedCount}개`) :
                          null,
      timeText(batch.createTime),
      ...labels.map(([key, value]) => h('code', {}, `${key}=${value}`)));
}

/**
 * @param {import('./view.js').View} view
 * @param {string} batchId
 */
export async function batchView(view, batchId) {
  const found = await view.call('GetBatch', {batchId});
  let {batch} = found;
  const cases = await caseList(view, batchId, batch);
  const [top, diagnosis] = [h('div', {}, batchHeading(batch)), h('div', {class: 'stack'})];
  const diagnose = async () => {
    if (batch.verdictCounts?.every(({verdict}) => ['good', 'idle'].includes(toneOf(verdict))) ??
        true)
      return;
    refill(diagnosis, diagnosisCard((await view.call('DiagnoseBatch', {batchId})).diagnosis));
  };
  view.attempt(diagnose);
  view.keepFresh(async () => {
    const {batch: newer} = await view.call('GetBatch', {batchId});
    if (newer.updateTime === batch.updateTime && newer.state === batch.state) return;
    await cases.update(newer);
    refill(top, batchHeading(batch = newer));
    if (batch.endTime) view.attempt(diagnose);
  }, () => batch.endTime ? Infinity : 1000);

  /** @type {Submission|undefined} */
  const marks = isSaved ? await savedReply('marks/') : undefined;
  view.title = batch.id ?? say('Results', '채점 결과');
  view.trail = trailOf(batch);
  return [
    top,
    found.supersededBy !== undefined &&
        h('p', {class: 'notice'},
          say('This is an earlier result of the student’s, which does not count.',
              '이 학생의 이전 결과이며 점수에 반영되지 않습니다.')),
    marks && card(`${say('Points', '점수')}: ${pointsText(marks)}`, groupsTable(marks.groups)),
    diagnosis, cases.element
  ];
}
