// Running a student's program without handing it in.

import {Actions} from './actions.js';
import {hasCode} from './api.js';
import {textOf} from './bytes.js';
import {whatItWrote} from './diagnosis.js';
import {create, h, render} from './dom.js';
import {compilerCard, visibleTestsCard} from './feedback.js';
import {card, listing} from './parts.js';
import {replayOf} from './replay.js';
import {say, whatHappened} from './words.js';

/**
 * @param {View} view
 * @param {GetTrialResponse} trial
 */
function ownInputCard(view, {runs: [run] = [], replay}) {
  const content = replay ?
      [replayOf(view, replay, {forStudent: true}), whatItWrote(run)] :
      run.result.verdict !== 'VERDICT_SOLVED' ?
      [h('p', {}, whatHappened(run.result, 'student')), whatItWrote(run)] :
      [
        h('p', {class: 'quiet'},
          say('Your program ran to its end. The judge does not know the answer to this input.',
              '프로그램이 끝까지 실행되었습니다. 이 입력의 정답은 채점기가 알지 못합니다.')),
        listing(say('Standard output', '표준 출력'), textOf(run.output) || '\n'),
        whatItWrote({...run, output: ''})
      ];
  return card(say('On your input', '내 입력으로 실행한 결과'), content);
}

/**
 * @param {View} view
 * @param {CreateTrialRequest} request
 * @param {HTMLElement} shown
 */
async function runTrial(view, request, shown) {
  const {assignmentId} = request;
  const ended = async () => {
    for (let wait = '1s';; wait = '4s') {
      const trial = await view.call('GetTrial', {assignmentId, wait});
      if (trial.state !== 'STATE_WAITING' || trial.lacksWorker) return trial;
    }
  };
  render(shown);
  await view.call('CreateTrial', request).catch(async (error) => {
    // One from another tab, or from before a reload, is still running.
    if (!hasCode(error, 'resource_exhausted')) throw error;
    await ended();
    await view.call('CreateTrial', request);
  });
  const trial = await ended();
  if (trial.state !== 'STATE_DONE') {
    throw new Error(
        say('The judge could not run it just now, through no fault of yours. Try again later.',
            '지금은 채점기가 실행할 수 없습니다. 학생의 잘못이 아니니 잠시 뒤에 다시 해 보세요.'));
  }
  render(
      shown,
      !trial.runs ?
          compilerCard({compilerMessages: trial.compilerMessages ?? btoa('\n')}) :
          request.input !== undefined ?
          ownInputCard(view, trial) :
          visibleTestsCard({visibleTests: trial.runs, visibleTestsOmitted: trial.runsOmitted}));
  return say(
      'This was only a try. Nothing has been handed in.',
      '시험 실행일 뿐이며 제출되지 않았습니다.');
}

/**
 * @param {View} view
 * @param {import('./hand_in.js').HandInForm} form It has the program.
 * @param {GetLinkResponse} link
 * @param {GetTaskResponse} task
 * @param {unknown} version A new one clears the last trial.
 */
export function trialCards(view, form, {assignmentId}, {visibleTests}, version) {
  const actions = Actions.of(view, 'tried', version);
  const shown = view.keep('trial', version, () => create('div', {id: 'trial', class: 'stack'}));
  const {ownInput} = form.editor;
  /** @param {string|undefined} input */
  const run = async (input) =>
      runTrial(view, {assignmentId, files: await form.readFiles(), input}, shown);
  const withLastLineEnd = () => ownInput.value.replace(/([^\n])$/, '$1\n');
  return [
    card(
        say('Try it without handing in', '제출하지 않고 실행해 보기'), ownInput,
        h('div', {class: 'row'},
          actions.button(
              'try-input', say('Run on this input', '이 입력으로 실행'),
              () => run(withLastLineEnd())),
          visibleTests &&
              actions.button(
                  'try-tests', say('Run on the visible tests', '공개 테스트로 실행'),
                  () => run(undefined))),
        actions.report),
    shown
  ];
}
