// The page behind a student's link: handing in, watching the judge, and reading the feedback.

import {addressOf, currentPlace, rememberPlace} from './address.js';
import {ownCourseView} from './course.js';
import {h, refill, textOf} from './dom.js';
import {feedbackCards} from './feedback.js';
import {HandInForm} from './hand_in.js';
import {card, emptyNote, heading, listing, table} from './parts.js';
import {taskCard, taskText} from './task.js';
import {trialCards} from './trial.js';
import {closeText, counted, dueText, figure, say, standingText, timeText} from './words.js';

/**
 * By token and assignment, so that a program that is half pasted outlasts a look at an earlier
 * version.
 * @type {Map<string, HandInForm>}
 */
const handInForms = new Map();

/**
 * A student's submissions, the newest first.
 * @param {Submission[]} submissions
 * @param {string|undefined} shownId
 * @param {(submission: Submission) => string} addressFor
 */
export function versionsCard(submissions, shownId, addressFor) {
  return card(
      say('Versions', '제출 기록'),
      submissions.length > 0 &&
          table(
              [
                say('Handed in', '제출 시각'), `~${say('Language', '언어')}`,
                `>${say('Points', '점수')}`
              ],
              submissions.map(
                  (submission, i) =>
                      [h('a', {
                         href: addressFor(submission),
                         'aria-current': submission.id === shownId && 'page'
                       },
                         h('b', {}, `#${submissions.length - i}`), timeText(submission.createTime),
                         submission.counts &&
                             h('span', {class: 'badge idle'}, say('counts', '성적 반영 대상')),
                         submission.late && h('span', {class: 'badge limit'}, say('late', '지각'))),
                       submission.language,
                       standingText(submission),
  ])));
}

/** @param {FileMessage[]|undefined} files */
export function sourceCard(files = []) {
  return card(
      say('Source', '소스 코드'),
      files.map(
          ({name, content}) =>
              listing(name, textOf(content) || '\n', {copy: true, numbered: true})));
}

/** @param {Submission} submission */
function judgingCard({state, note, language}) {
  const stages =
      [say('Handed in', '제출됨'), say('Running the tests', '테스트 실행'), say('Result', '결과')];
  const reached = state === 'STATE_RUNNING' ? 1 : 0;
  return card(
      say('Being judged', '채점 중'),
      h('ol', {class: 'stages'},
        stages.map(
            (words, i) =>
                h('li', {class: i < reached ? 'done' : '', 'aria-current': i === reached && 'step'},
                  words))),
      note &&
          h('p', {class: 'notice'},
            say(`The judge cannot run ${
                    language} just now, through no fault of yours. If this lasts, tell the course staff.`,
                `지금은 채점기가 ${
                    language} 프로그램을 실행할 수 없습니다. 학생의 잘못이 아니며, 오래 걸리면 담당자에게 알려 주세요.`)),
      h('p', {class: 'quiet'},
        say('It is stored, so you may close this page. The result will appear here.',
            '저장되었으므로 페이지를 닫아도 됩니다. 결과는 여기에 나타납니다.')));
}

/**
 * @param {GetLinkResponse} link
 * @param {GetTaskResponse} task
 */
function linkHeading(
    {assignmentId = '', student, maxPoints, due, latePenalty, close, attemptsLeft}, task) {
  const {title} = taskText(task);
  const penalty = latePenalty ?
      say(`; later loses ${figure(latePenalty)}%`, `, 이후 제출은 ${figure(latePenalty)}% 감점`) :
      '';
  return heading(
      title ?? assignmentId, title && assignmentId, student,
      say(`Out of ${figure(maxPoints)}`, `${figure(maxPoints)}점 만점`),
      due && dueText(due) + penalty, closeText(close),
      attemptsLeft !== undefined &&
          counted(attemptsLeft, 'attempt', '남은 제출 #회') + say(' left', ''));
}

/**
 * Says what the mark is, where that is not the points of the submission in view.
 * @param {Submission|undefined} row
 * @param {Submission|undefined} shown
 * @param {Submission[]} submissions
 */
export function markNotice(row, shown, submissions) {
  if (!row || (!row.overridden && shown?.counts)) return null;
  const version = submissions.length - submissions.findIndex(({id}) => id === row.id);
  const mark = standingText(row);
  if (row.overridden) {
    return h(
        'p', {id: 'mark', class: 'notice'},
        say(`The course staff have set the mark: ${mark}.`, `담당자가 정한 점수: ${mark}.`));
  }
  return h(
      'p', {id: 'mark', class: 'notice'},
      shown?.waiting ?
          say(`For now, version #${version} counts: ${mark}.`,
              `현재 반영되는 제출은 #${version}입니다: ${mark}.`) :
          say(`This version does not count. Version #${version} does: ${mark}.`,
              `이 제출은 반영되지 않습니다. 반영되는 제출은 #${version}입니다: ${mark}.`));
}

/** @param {import('./view.js').View} view */
export async function studentView(view) {
  const {token, assignment} = currentPlace();
  let link = await view.call('GetLink', {assignmentId: assignment});
  const {assignmentId} = link;
  if (!assignmentId) return ownCourseView(view);
  const form = handInForms.get(token + assignmentId) ?? new HandInForm(link);
  handInForms.set(token + assignmentId, form);
  form.acceptDrops(view.signal);
  const [outcome, versions, source] = [
    h('div', {id: 'outcome', class: 'stack'}), h('div', {class: 'stack'}),
    h('div', {class: 'stack'})
  ];
  const [top, taskArea, trial] = [h('div'), h('div', {class: 'stack'}), h('div', {class: 'stack'})];
  /** @type {GetTaskResponse|undefined} */
  let task;
  /**
   * The task is folded away for a student who has handed in.
   * @param {GetLinkResponse} newest
   * @param {boolean} isNew
   */
  const showLink = async (newest, isNew) => {
    if (task && JSON.stringify(link) === JSON.stringify(newest)) return;
    if (!task || link.revision !== newest.revision) {
      task = await view.call('GetTask', {assignmentId});
      refill(
          taskArea, taskCard(view, newest, task, taskArea.querySelector('details')?.open ?? isNew));
      refill(trial, trialCards(view, form, task));
    }
    link = newest;
    refill(top, linkHeading(link, task));
  };
  const announcement = h('p', {class: 'unseen', role: 'status'});
  let [shown, listed, waiting, turn] = ['', '', false, 0];
  let waitingSince = performance.now();

  const refresh = async () => {
    const mine = ++turn;
    const [{submissions = [], row}, newest] = await Promise.all([
      view.call('ListSubmissions', {assignmentId, pageSize: 1000}),
      view.call('GetLink', {assignmentId})
    ]);
    await showLink(newest, submissions.length === 0);
    const wanted = currentPlace().submission;
    const chosen = submissions.find(({id}) => id === wanted) ?? submissions.at(0);
    const state = JSON.stringify([chosen, row?.id, row?.points, row?.overridden]);
    const request = {assignmentId, submissionId: chosen?.id};
    const [reply, sent] = await Promise.all([
      state !== shown && chosen?.endTime ? view.call('GetFeedback', request) : null,
      state !== shown && chosen ? view.call('GetSubmission', {...request, includeFiles: true}) :
                                  null,
    ]);
    if (mine !== turn) return;
    waiting = submissions.some((each) => each.waiting);
    if (listed !== (listed = JSON.stringify(submissions) + state)) {
      refill(
          versions,
          versionsCard(
              submissions, chosen?.id,
              ({id}) => addressOf(
                  {token, assignment, submission: id === submissions[0].id ? undefined : id})));
    }
    if (shown === (shown = state)) return;
    refill(source, sourceCard(sent?.files));
    announcement.textContent = chosen ? standingText(chosen) : '';
    refill(
        outcome, markNotice(row, chosen, submissions),
        reply ? feedbackCards(view, reply) :
            chosen ?
                judgingCard(chosen) :
                emptyNote(say('You have handed in nothing yet.', '아직 제출한 것이 없습니다.')));
  };
  form.onHandedIn = async () => {
    [waiting, waitingSince] = [true, performance.now()];
    rememberPlace({submission: undefined, step: undefined, zoom: undefined});
    // Or a trial's verdicts could be taken for this version's.
    if (task) refill(trial, trialCards(view, form, task));
    await view.attempt(refresh);
    outcome.scrollIntoView({block: 'nearest'});
  };
  await refresh();
  // The longer the queue, the more pages are asking, so each asks less often as it waits.
  const pause = () => Math.min(500 + (performance.now() - waitingSince) / 5, 5000);
  view.keepFresh(refresh, () => waiting ? pause() : 15_000);
  view.title = assignmentId;
  if (link.forCourse) view.trail = [[say('Your assignments', '내 과제'), addressOf({token})]];
  return [
    top,
    taskArea,
    form.element,
    trial,
    announcement,
    outcome,
    versions,
    source,
  ];
}
