// Running a student's program without handing it in.

import {Actions} from './actions.js';
import {CallError} from './api.js';
import {h, refill, textOf} from './dom.js';
import {compilerCard, visibleTestsCard, whatItWrote} from './feedback.js';
import {readUpload} from './files.js';
import {card, listing} from './parts.js';
import {replayOf} from './replay.js';
import {say, whatHappened} from './words.js';

/**
 * @param {import('./view.js').View} view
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
 * @param {import('./view.js').View} view
 * @param {CreateTrialRequest} request
 * @param {HTMLElement} shown
 */
async function runTrial(view, request, shown) {
  const {assignmentId} = request;
  const ended = async () => {
    for (let wait = '1s';; wait = '10s') {
      const trial = await view.call('GetTrial', {assignmentId, wait});
      if (trial.state !== 'STATE_WAITING' || trial.lacksWorker) return trial;
    }
  };
  refill(shown);
  await view.call('CreateTrial', request).catch(async (error) => {
    // One from another tab, or from before a reload, is still running.
    if (!(error instanceof CallError) || error.code !== 'resource_exhausted') throw error;
    await ended();
    await view.call('CreateTrial', request);
  });
  const trial = await ended();
  if (trial.state !== 'STATE_DONE') {
    throw new Error(
        say('The judge could not run it just now, through no fault of yours. Try again later.',
            '지금은 채점기가 실행할 수 없습니다. 학생의 잘못이 아니니 잠시 뒤에 다시 해 보세요.'));
  }
  refill(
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
 * @param {import('./view.js').View} view
 * @param {import('./hand_in.js').HandInForm} form It has the program.
 * @param {GetTaskResponse} task
 */
export function trialCards(view, form, {visibleTests}) {
  const actions = new Actions('tried');
  const shown = h('div', {id: 'trial', class: 'stack'});
  /** @param {string|undefined} input */
  const run = async (input) => {
    if (form.fault()) throw new Error(form.fault());
    const files = await Promise.all(form.uploads().map(readUpload));
    return runTrial(view, {assignmentId: form.assignmentId, files, input}, shown);
  };
  const withLastLineEnd = () => form.ownInput.value.replace(/([^\n])$/, '$1\n');
  return [
    card(
        say('Try it without handing in', '제출하지 않고 실행해 보기'), form.ownInput,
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
