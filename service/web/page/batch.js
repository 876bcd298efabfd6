// The view of one batch.

import {isSaved} from './api.js';
import {caseList} from './case_list.js';
import {diagnosisCard} from './diagnosis.js';
import {h} from './dom.js';
import {card, groupsTable, heading, labelsOf} from './parts.js';
import {savedReply} from './saved.js';
import {counted, isFailure, pointsText, say, timeText} from './words.js';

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
 * @return {View['trail']}
 */
export function trailOf({assignmentId: assignment, submissionId, student = ''}) {
  if (assignment === undefined) return [];
  return [[assignment, {assignment}], [student, {assignment, submission: submissionId}]];
}

/** @param {Batch} batch */
function batchHeading(batch) {
  return heading(
      batch.id ?? say('Results', '채점 결과'), stateBadge(batch),
      counted(batch.caseCount, 'case', '케이스 #개'),
      batch.warnedCount ? say(`${batch.warnedCount} with warnings`, `경고 ${batch.warnedCount}개`) :
                          null,
      timeText(batch.createTime), ...labelsOf(batch));
}

/** @param {GetBatchResponse} found */
export const supersededNotice = ({supersededBy}) => supersededBy !== undefined &&
    h('p', {class: 'notice'},
      say('This is an earlier result of the student’s, which does not count.',
          '이 학생의 이전 결과이며 점수에 반영되지 않습니다.'));

/**
 * While results are coming in, it is worked out again every ten seconds.
 * @param {View} view
 * @param {string} batchId
 * @param {Batch} batch
 */
export async function diagnosisOf(view, batchId, {verdictCounts, createTime, updateTime, endTime}) {
  if (!verdictCounts?.some(({verdict}) => isFailure(verdict))) return undefined;
  const version = [createTime, endTime ?? Math.floor(Date.parse(updateTime ?? '') / 10_000)];
  return (await view.read('DiagnoseBatch', {batchId}, version)).diagnosis;
}

/**
 * @param {View} view
 * @param {string} batchId
 */
export async function batchView(view, batchId) {
  const found = await view.call('GetBatch', {batchId});
  const {batch} = found;
  /** @type {[Content, Diagnosis|undefined, Submission|undefined]} */
  const [cases, diagnosis, marks] = await Promise.all([
    caseList(view, batchId, batch), diagnosisOf(view, batchId, batch),
    isSaved ? savedReply('marks/') : undefined
  ]);
  if (!batch.endTime) view.pause = 1000;
  view.title = batch.id ?? say('Results', '채점 결과');
  view.place = {batch: batchId};
  view.trail = trailOf(batch);
  return [
    batchHeading(batch), supersededNotice(found),
    marks && card(`${say('Points', '점수')}: ${pointsText(marks)}`, groupsTable(marks.groups)),
    diagnosisCard(diagnosis), cases
  ];
}
