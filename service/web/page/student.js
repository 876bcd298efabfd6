// The page behind a student's link: handing in, watching the judge, and reading the feedback.

import {addressOf, currentPlace, rememberPlace} from './address.js';
import {textOf} from './bytes.js';
import {ownCourseView} from './course.js';
import {readFeedback} from './diagnosis.js';
import {h} from './dom.js';
import {feedbackCards} from './feedback.js';
import {HandInForm} from './hand_in.js';
import {card, emptyNote, heading} from './parts.js';
import {taskCard, taskText} from './task.js';
import {trialCards} from './trial.js';
import {markNotice, sourceCard, versionOf, versionsCard} from './versions.js';
import {closeText, counted, dueText, figure, say, standingText} from './words.js';

/**
 * By token and assignment, so that chosen files and a hand-in that is on its way outlast a look at
 * an earlier version.
 * @type {Map<string, HandInForm>}
 */
const handInForms = new Map();

/** @param {Submission} submission */
function judgingCard({state, note, languageTitle}) {
  const stages = [
    say(`Handed in as ${languageTitle}`, `제출됨 (${languageTitle})`),
    say('Running the tests', '테스트 실행'), say('Result', '결과')
  ];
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
                    languageTitle} just now, through no fault of yours. If this lasts, tell the course staff.`,
                `지금은 채점기가 ${
                    languageTitle} 프로그램을 실행할 수 없습니다. 학생의 잘못이 아니며, 오래 걸리면 담당자에게 알려 주세요.`)),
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
 * An earlier version comes back as a hand-in like any other, so no rule of the course is bent.
 * @param {View} view
 * @param {HandInForm} form
 * @param {GetLinkResponse} link
 * @param {ListSubmissionsResponse} listed
 */
function worseNotice(view, form, link, {submissions = [], row, betterId}) {
  const better = submissions.find(({id}) => id === betterId);
  if (!better || !row) return null;
  const [now, then] = [row, better].map(({id}) => versionOf(id, submissions));
  const request = {assignmentId: link.assignmentId, submissionId: betterId, includeFiles: true};
  const onclick = () => form.send(async () => {
    const {files = []} = await view.call('GetSubmission', request);
    return files.map(({name, content}) => ({name, content}));
  });
  return h(
      'div', {id: 'worse', class: 'notice row spread', role: 'alert'},
      h('p', {},
        say(`Version ${now} counts, with ${standingText(row)}. Version ${then} had more: ${
                standingText(better)}.`,
            `반영되는 제출은 ${now}(${standingText(row)})입니다. ${then}의 점수가 더 높았습니다: ${
                standingText(better)}.`),
        !link.mayHandIn ?
            say(' You can hand in no more; the course staff can make it count.',
                ' 더 제출할 수 없습니다. 담당자는 그 제출을 반영할 수 있습니다.') :
            [
              link.wouldBeLate &&
                  say(' Handed in now, it would be late.', ' 지금 다시 내면 지각 제출입니다.'),
              link.attemptsLeft !== undefined &&
                  say(' That uses an attempt.', ' 제출 기회를 한 번 씁니다.')
            ]),
      link.mayHandIn &&
          h('button', {id: 'bring-back', onclick},
            say(`Hand in ${then} again`, `${then} 다시 제출`)));
}

/**
 * Only a compiler can tell some C++ from C.
 * @param {HandInForm} form
 * @param {GetLinkResponse} link
 * @param {Feedback} feedback
 * @param {FileMessage[]} files
 */
function cppNotice(form, {mayHandIn}, {language, compilerMessages} = {}, files = []) {
  if (!mayHandIn || language !== 'c' || !compilerMessages || files.length !== 1) return null;
  const [{name, content}] = files;
  const onclick = () => {
    if (form.editor.source.value === textOf(content)) form.editor.choose('.cpp');
    form.send(async () => [{name: name.replace(/\.\w+$/, '.cpp'), content}]);
  };
  return h(
      'div', {id: 'other-language', class: 'notice row spread'},
      h('p', {},
        say('This was compiled as C. Is it C++?', 'C로 컴파일했습니다. C++ 프로그램인가요?')),
      h('button', {id: 'as-cpp', onclick}, say('Hand it in as C++', 'C++로 제출')));
}

/**
 * @param {View} view
 * @param {GetLinkResponse} link
 */
function formOf(view, link) {
  const key = `${currentPlace().token} ${link.assignmentId}`;
  const form = handInForms.get(key) ?? new HandInForm(link);
  handInForms.set(key, form);
  form.update(link);
  view.keep('drops', null, () => form.acceptDrops(view.signal));
  form.onHandedIn = async () => {
    if (view.signal.aborted) return;
    rememberPlace({submission: undefined, step: undefined, zoom: undefined});
    await view.refresh();
    document.getElementById('outcome')?.scrollIntoView({block: 'nearest'});
  };
  return form;
}

/** @param {View} view */
export async function studentView(view) {
  const {token, assignment, submission: wanted} = currentPlace();
  const link = await view.call('GetLink', {assignmentId: assignment});
  const {assignmentId, revision} = link;
  if (!assignmentId) return ownCourseView(view);
  const [listed, task] = await Promise.all([
    view.call('ListSubmissions', {assignmentId, pageSize: 1000}),
    view.read('GetTask', {assignmentId}, revision)
  ]);
  const {submissions = [], row} = listed;
  const shown = submissions.find(({id}) => id === wanted) ?? submissions.at(0);
  const request = {assignmentId, submissionId: shown?.id};
  const [told, sent] = await Promise.all([
    shown?.endTime ? readFeedback(view, request, [shown, row, revision]) : null,
    shown && view.read('GetSubmission', {...request, includeFiles: true}, shown.createTime),
  ]);

  // The longer the queue, the more pages are asking, so each asks less often as it waits.
  const waiting = submissions.filter((each) => each.waiting).map(({id}) => id);
  const hunting = told?.feedback.hunting;
  const waited =
      performance.now() - view.keep('since', [waiting, hunting], () => performance.now());
  view.pause = waiting.length > 0 || hunting ? Math.min(500 + waited / 5, 5000) : 15_000;
  view.title = assignmentId;
  view.trail = link.forCourse ? [[say('Your assignments', '내 과제'), {token}]] : [];
  const form = formOf(view, link);
  const latestId = submissions[0]?.id;
  return [
    linkHeading(link, task),
    // It is folded away for a student who had handed in before they came.
    taskCard(view, link, task, view.keep('is new', null, () => !latestId)),
    form.element,
    // A trial's verdicts must not be taken for those of a later version.
    trialCards(view, form, link, task, [revision, latestId]),
    h('p', {class: 'unseen', role: 'status'}, shown && standingText(shown)),
    h('div', {id: 'outcome', class: 'stack', tabindex: -1}, worseNotice(view, form, link, listed),
      shown?.id === latestId && cppNotice(form, link, told?.feedback, sent?.files),
      markNotice(row, shown, submissions),
      told      ? feedbackCards(view, told) :
          shown ? judgingCard(shown) :
                  emptyNote(say('You have handed in nothing yet.', '아직 제출한 것이 없습니다.'))),
    versionsCard(
        submissions, shown?.id,
        ({id}) => addressOf({token, assignment, submission: id === latestId ? undefined : id})),
    sourceCard(sent?.files),
  ];
}
