// What a student is told about one submission, on their own page and on a saved one.

import {textOf} from './bytes.js';
import {diagnosisCard, failureCards, whatItWrote} from './diagnosis.js';
import {h} from './dom.js';
import {card, groupsTable, heading, listing, shareBar, verdictBadge} from './parts.js';
import {caseName, counted, countsText, deductionText, figure, OUTDATED_TEXT, say, timeText, toneOf, whatHappened} from './words.js';

/** @param {Review} review */
function reviewText({code, message, korean}) {
  if (code === 'not_graded') {
    return say(
        'This has not been graded yet, through no fault of yours.',
        '아직 채점되지 않았습니다. 학생의 잘못이 아닙니다.');
  }
  return say(
      `This has no mark yet, because the course staff must look at it: ${message}`,
      `담당자의 확인이 필요해 아직 점수가 없습니다: ${korean ?? message}`);
}

/** @param {Feedback} feedback */
function resultCard(feedback) {
  const {points, maxPoints, groups, allTests = {}, late, lateDeduction, review, overridden} =
      feedback;
  const title = [say('Result', '결과'), feedback.languageTitle].filter(Boolean).join(' · ');
  if (points === undefined) {
    return card(
        title,
        h('p', {class: 'lead'},
          review ? reviewText(review) :
                   say('This has not been graded yet.', '아직 채점되지 않았습니다.')));
  }
  const {passed = 0, failures = []} = allTests;
  const lateness = lateDeduction ? deductionText(lateDeduction) :
                                   late && say('Handed in late.', '기한이 지난 뒤에 제출했습니다.');
  /** @type {[string, number][]} */
  const failed = failures.map(({verdict, tests}) => [toneOf(verdict), tests]);
  return card(
      title,
      h('p', {class: `points ${failed.length === 0 ? 'good' : ''}`},
        say(`${figure(points)} of ${figure(maxPoints)} points`,
            `${figure(maxPoints)}점 중 ${figure(points)}점`)),
      feedback.outdated && h('p', {class: 'notice'}, OUTDATED_TEXT),
      lateness && h('p', {class: 'limit'}, lateness),
      overridden &&
          h('p', {class: 'quiet'},
            say('The course staff have set this mark.', '담당자가 정한 점수입니다.')),
      shareBar([['good', passed], ...failed], countsText(allTests)),
      h('p', {class: 'quiet'}, countsText(allTests)), groupsTable(groups));
}

/** @param {FeedbackRun} run */
function runInFull(run) {
  return [
    h('p', {}, whatHappened(run.result, 'student')),
    listing(say('The checker says', '채점기의 메시지'), run.result.check?.teamMessage),
    listing(say('Input', '입력'), run.input, {copy: true}),
    listing(say('Right output', '정답 출력'), run.answer), whatItWrote(run)
  ];
}

/** @param {Feedback} feedback */
export function compilerCard({compilerMessages}) {
  return card(
      say('It does not compile', '컴파일되지 않습니다'),
      listing(say('The compiler’s messages', '컴파일러 메시지'), textOf(compilerMessages)));
}

/** @param {Feedback} feedback */
export function visibleTestsCard({visibleTests = [], visibleTestsOmitted}) {
  const firstFailed = visibleTests.find(({result}) => result.verdict !== 'VERDICT_ACCEPTED');
  return card(
      say('Visible tests', '공개 테스트'),
      visibleTests.map(
          (run) =>
              h('details', {key: caseName(run.result), open: run === firstFailed},
                h('summary', {}, caseName(run.result), ' ', verdictBadge(run.result.verdict)),
                runInFull(run))),
      visibleTestsOmitted ?
          h('p', {class: 'quiet'}, counted(visibleTestsOmitted, 'more test', '테스트 #개는'),
            say(' did not fit here.', ' 자리가 없어 생략했습니다.')) :
          null);
}

/**
 * @param {View} view
 * @param {GetFeedbackResponse} reply
 */
export function feedbackCards(view, reply) {
  const {feedback} = reply;
  return [
    resultCard(feedback), compilerCard(feedback), diagnosisCard(feedback.diagnosis),
    failureCards(view, reply, {forStudent: true}), visibleTestsCard(feedback)
  ];
}

/** @param {View} view */
export async function savedFeedbackView(view) {
  const reply = await view.read('GetFeedback', {});
  const {student, title, assignmentId, version, handInTime} = reply.feedback;
  view.title = say(`Feedback for ${student}`, `${student} 님의 피드백`);
  return [
    heading(
        view.title, title, assignmentId, say(`Version #${version}`, `제출 #${version}`),
        handInTime && `${say('Handed in', '제출 시각')} ${timeText(handInTime)}`),
    feedbackCards(view, reply)
  ];
}
