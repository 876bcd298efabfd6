// The staff's views of one student, and of one submission.

import {mayAct} from './actions.js';
import {isSaved, unlessNotFound} from './api.js';
import {caseList} from './case_list.js';
import {whyReview} from './class.js';
import {submissionAddress} from './class_grid.js';
import {decisionFacts, decisionsCard} from './decisions.js';
import {diagnosisCard, failureCards, readFeedback} from './diagnosis.js';
import {h} from './dom.js';
import {compilerCard} from './feedback.js';
import {card, emptyNote, groupsTable, heading} from './parts.js';
import {markNotice, sourceCard, versionsCard} from './versions.js';
import {deductionText, figure, handedInText, OUTDATED_TEXT, pointsText, say, standingText} from './words.js';

/** @param {Submission} submission */
function marksCard(submission) {
  const {previousPoints, previousMaxPoints, lateDeduction, groups, note} = submission;
  const remark = whyReview(submission) || note;
  const before = pointsText({points: previousPoints, maxPoints: previousMaxPoints});
  return card(
      say('Points', '점수'), h('p', {class: 'points'}, standingText(submission)),
      remark && h('p', {class: 'notice'}, remark),
      submission.outdated && h('p', {class: 'notice'}, OUTDATED_TEXT),
      lateDeduction ? h('p', {class: 'limit'}, deductionText(lateDeduction)) : null,
      previousPoints !== undefined &&
          h('p', {class: 'quiet'}, say(`Before the regrade: ${before}`, `재채점 전: ${before}`)),
      groupsTable(groups));
}

/**
 * @param {View} view
 * @param {Submission} submission
 */
async function casesCard(view, {batchId, id}) {
  if (!batchId) return null;
  const found = await view.call('GetBatch', {batchId}).catch(unlessNotFound);
  // The id of a deleted batch may have been used again.
  if (found && found.batch.submissionId === id) return caseList(view, batchId, found.batch);
  return card(
      say('Cases', '케이스'),
      emptyNote(say('Its batch of results has been deleted.', '결과 배치가 삭제되었습니다.')));
}

/**
 * @param {View} view
 * @param {string} assignmentId
 * @param {string} submissionId
 */
export async function submissionView(view, assignmentId, submissionId) {
  const request = {assignmentId, submissionId};
  const {submission} = await view.call('GetSubmission', request);
  const {student, languageTitle, createTime, cpuSeconds, peakMemoryKib = 0, late} = submission;
  const [{files}, cases, listed, told, standing, acts] = await Promise.all([
    view.read('GetSubmission', {...request, includeFiles: true}, createTime),
    casesCard(view, submission),
    isSaved ? null : view.call('ListSubmissions', {assignmentId, student, pageSize: 1000}),
    isSaved ? null : readFeedback(view, request, submission),
    isSaved ? null : view.call('GetStudent', {assignmentId, student}),
    mayAct(view),
  ]);
  const versions = listed?.submissions ?? [];
  const assignment = submission.assignmentId ?? '';
  view.title = student;
  view.place = {assignment, submission: submissionId};
  view.trail = [[assignment, {assignment}]];
  return [
    heading(
        student, languageTitle, submission.toolchain, handedInText(submission),
        late && h('span', {class: 'badge limit'}, say('late', '지각')),
        cpuSeconds !== undefined &&
            say('At most ', '최대 ') +
                `${cpuSeconds.toFixed(3)} s, ${figure(peakMemoryKib / 1024)} MiB`,
        ...decisionFacts(standing?.decisions ?? {}, versions)),
    markNotice(listed?.row, submission, versions),
    h('div', {class: 'pairs'}, marksCard(submission),
      versionsCard(versions, submissionId, submissionAddress),
      acts && standing && decisionsCard(view, assignmentId, standing, versions, submissionId)),
    told && compilerCard(told.feedback),
    diagnosisCard(told?.feedback.diagnosis ?? submission.diagnosis),
    sourceCard(files),
    told && failureCards(view, told, {forStudent: false}),
    cases,
  ];
}

/**
 * The submission that counts, or for a student who has none, only what can be decided.
 * @param {View} view
 * @param {string} assignmentId
 * @param {string} student
 */
export async function personView(view, assignmentId, student) {
  const [standing, {submissions = []}, acts] = await Promise.all([
    view.call('GetStudent', {assignmentId, student}),
    view.call('ListSubmissions', {assignmentId, student, pageSize: 1}),
    mayAct(view),
  ]);
  const shownId = standing.row?.id ?? submissions.at(0)?.id;
  if (shownId) return submissionView(view, assignmentId, shownId);
  view.title = standing.student ?? student;
  view.trail = [[assignmentId, {assignment: assignmentId}]];
  return [
    heading(
        view.title, say('Has handed in nothing', '미제출'),
        ...decisionFacts(standing.decisions ?? {}, [])),
    acts && decisionsCard(view, assignmentId, standing, []),
  ];
}
