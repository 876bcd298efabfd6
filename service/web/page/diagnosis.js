// Why a program fails. The service words every sentence, so this only lays them out.

import {textOf} from './bytes.js';
import {h} from './dom.js';
import {card, heading, listing, mistakeNote, sourceAt, verdictBadge} from './parts.js';
import {replayOf} from './replay.js';
import {phraseText, say, verdictText, whatHappened} from './words.js';

/** @param {{output?: string, result: CaseResult}} run */
export function whatItWrote({output, result}) {
  return [
    result.claimed === undefined && listing(say('Standard output', '표준 출력'), textOf(output)),
    result.verdict !== 'VERDICT_COMPILE_ERROR' &&
        listing(say('Standard error', '표준 오류'), textOf(result.run?.standardError)),
  ];
}

/** @param {Diagnosis|undefined} diagnosis */
export function diagnosisCard({preface, setup, together, mistakes, partly} = {}) {
  const found = setup ? [setup] : together ?? mistakes ?? partly;
  return found &&
      card(say('The likely mistake', '의심되는 실수'),
           h('p', {class: 'quiet'}, phraseText(preface)), found.map(mistakeNote));
}

/**
 * A name in backquotes is code.
 * @param {Phrase} sentence
 */
const sentenceOf = (sentence) =>
    h('p', {},
      (phraseText(sentence) ?? '').split('`').map((part, i) => i % 2 ? h('code', {}, part) : part));

/**
 * @param {View} view
 * @param {Failure} failure
 * @param {ExplainResponse|undefined} replay
 * @param {ReplayOptions} options
 */
function failureContent(view, failure, replay, options) {
  const {input, result, explanation = [], source, divergence, location} = failure;
  const place = divergence?.line ? divergence : location;
  const notes = explanation.length > 0 && h('div', {class: 'mistake'}, explanation.map(sentenceOf));
  const code =
      source && place?.line ? {file: place.file ?? '', text: source, line: place.line} : undefined;
  return [
    replay?.steps ?
        replayOf(view, replay, {...options, notes, code}) :
        [
          h('p', {class: 'lead'}, whatHappened(result, options.forStudent ? 'student' : 'program')),
          notes, code && sourceAt(code), listing(say('Input', '입력'), input, {copy: true})
        ],
    whatItWrote(failure)
  ];
}

/**
 * One for each kind of failure.
 * @param {View} view
 * @param {GetFeedbackResponse} reply
 * @param {{forStudent: boolean, isFeedback?: boolean}} options
 */
export function failureCards(view, reply, {forStudent, isFeedback = true}) {
  const {feedback: {diagnosis, hunting}, replay, laterReplays = []} = reply;
  const title = forStudent ? say('A board that your program fails', '내 프로그램이 틀리는 입력') :
                             say('A board that it fails', '프로그램이 틀리는 입력');
  if (hunting) {
    return card(
        title,
        h('p', {id: 'hunting', class: 'quiet', role: 'status'},
          say('The mark is final. The judge is still looking for where the program goes wrong.',
              '점수는 확정되었습니다. 프로그램이 어디서 틀리는지 찾고 있습니다.')));
  }
  return diagnosis?.failures?.map(
      (failure, i) => card(
          i === 0 ? title :
                    `${say('Failure', '실패')} ${i + 1}: ${verdictText(failure.result.verdict)}`,
          failureContent(view, failure, i === 0 ? replay : laterReplays[i - 1], {
            forStudent,
            isLater: i > 0,
            ownsKeys: !isFeedback && diagnosis.failures?.length === 1
          }),
          isFeedback &&
              h('p', {class: 'quiet'},
                say('It is not one of the tests. Copy the input, and try the program on it.',
                    '채점에 쓰이는 테스트는 아닙니다. 입력을 복사해서 프로그램에 넣어 보세요.'))));
}

/**
 * GetFeedback, asked again for as long as its hunt goes on.
 * @param {View} view
 * @param {GetFeedbackRequest} request
 * @param {unknown} version
 */
export async function readFeedback(view, request, version) {
  const reply = await view.read('GetFeedback', {...request, wait: '0s'}, version);
  if (reply.feedback.hunting) view.forget('GetFeedback');
  return reply;
}

/**
 * The page of `hunt --html` and of `explain --source --html`.
 * @param {View} view
 */
export async function savedDiagnosisView(view) {
  const reply = await view.read('GetFeedback', {});
  const {diagnosis, rules} = reply.feedback;
  view.title = say('Why the program fails', '프로그램이 틀리는 이유');
  return [
    heading(
        view.title, ...(diagnosis?.failures ?? []).map(({result}) => verdictBadge(result.verdict)),
        rules === 'RULES_CODETREE' ? 'CodeTree' : 'Baekjoon 21611'),
    diagnosisCard(diagnosis), failureCards(view, reply, {forStudent: true, isFeedback: false})
  ];
}
