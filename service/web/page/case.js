// The view of one case: its result, its messages, its input and its replay.

import {CallError, isRetryable, isSaved} from './api.js';
import {diagnosisOf, supersededNotice, trailOf} from './batch.js';
import {bytesOf, textOf} from './bytes.js';
import {h} from './dom.js';
import {downloads} from './files.js';
import {card, emptyNote, heading, listing, verdictBadge} from './parts.js';
import {replayOf} from './replay.js';
import {caseName, figure, rulesText, say, whatHappened} from './words.js';

/** Any case within the contest's limits needs fewer. Each is about 2 MiB. */
const MOST_TRACE_PAGES = 16;

/**
 * @param {View} view
 * @param {string} batchId
 * @param {Batch} batch
 * @param {CaseResult} result
 * @param {Case} input
 */
async function wholeTrace(view, batchId, batch, {index, verdict}, input) {
  if (isSaved) return view.call('Explain', /** @type {object} */ ({index}));
  const diagnosis =
      verdict === 'VERDICT_ACCEPTED' ? undefined : await diagnosisOf(view, batchId, batch);
  const request = {input, suspects: diagnosis?.mistakes?.map(({name}) => name)};
  const reply = await view.call('Explain', request);
  const steps = reply.steps ?? [];
  if ((reply.stepCount ?? 0) > MOST_TRACE_PAGES * steps.length) {
    throw new CallError(
        'out_of_range',
        say('the case is too large to replay here; blizzard explain prints it',
            '케이스가 너무 큽니다. blizzard explain으로 출력하세요'));
  }
  while (steps.length < (reply.stepCount ?? 0)) {
    steps.push(...(await view.call('Explain', {...request, firstStep: steps.length})).steps ?? []);
  }
  return reply;
}

/**
 * @param {CaseResult} result
 * @param {Case|undefined} input
 */
function messagesCard({error, warnings = [], source, run, claimed, check}, input) {
  /** @type {(diagnostic: Diagnostic, tone: string) => Content} */
  const line = ({message, line, count = 1, inAnswerFile}, tone) => {
    const place =
        [inAnswerFile ? source?.answerFile : source?.file, line].filter(Boolean).join(':');
    return h(
        'p', {},
        h('span', {class: `badge ${tone}`},
          tone === 'wrong' ? say('Error', '오류') : say('Warning', '경고')),
        ' ', line ? `${place}: ` : '', message,
        count > 1 && say(` (and ${count - 1} more)`, ` (외 ${count - 1}건)`));
  };
  return card(
      say('Messages', '메시지'), error && !check && line(error, 'wrong'),
      warnings.map((warning) => line(warning, 'limit')),
      listing(say('The checker, to the student', '채점기가 학생에게'), check?.teamMessage),
      listing(say('The checker, to the staff', '채점기가 담당자에게'), check?.judgeMessage),
      claimed === undefined && !input?.answerContent &&
          listing(say('Standard output', '표준 출력'), textOf(input?.attempt?.output)),
      listing(say('Standard error', '표준 오류'), textOf(run?.standardError)));
}

/**
 * @param {View} view
 * @param {GetTestFileRequest} request
 */
async function wholeFile(view, request) {
  const pieces = [];
  for (let offset = 0, size = 1; offset < size;) {
    const reply = await view.call('GetTestFile', {...request, offset: String(offset)});
    const piece = bytesOf(reply.data ?? '');
    pieces.push(piece);
    [offset, size] = [offset + piece.length, Number(reply.size)];
  }
  return pieces;
}

/**
 * A test with an answer file, beside what the program printed. Of a long file the case has only the
 * start, and its assignment has the rest.
 * @param {View} view
 * @param {Batch} batch
 * @param {CaseResult} result
 * @param {Case} input
 */
function filesCard(view, {assignmentId}, result, {text, inputContent, answerContent, attempt}) {
  const files = [
    {id: 'in', words: say('Input', '입력'), content: inputContent},
    {id: 'ans', words: say('Answer file', '정답 파일'), content: answerContent},
  ];
  const [inputListing, answerListing] = files.map(({id, words, content = {}}) => {
    const size = figure(Number(content.size));
    return listing(
        content.digest ?
            say(`${words}: the start of ${size} bytes`, `${words}: ${size}바이트 중 앞부분`) :
            words,
        id === 'in' && text || textOf(content.data), {copy: !content.digest, numbered: true});
  });
  return card(
      say('Case', '케이스'), attempt && h('p', {class: 'lead'}, whatHappened(result, 'program')),
      inputListing,
      h('div', {class: 'pairs'}, answerListing,
        listing(say('Standard output', '표준 출력'), textOf(attempt?.output), {numbered: true})),
      assignmentId && !isSaved &&
          downloads(
              view,
              files.map(
                  ({id, words, content: {data, digest} = {}}) => ({
                    id,
                    words,
                    name: `${caseName(result).replace(/\.in$/, '').replaceAll('/', '-')}.${id}`,
                    fetch: async () =>
                        digest ? wholeFile(view, {assignmentId, digest}) : [bytesOf(data ?? '')]
                  }))));
}

/**
 * @param {CaseResult} result
 * @param {Case|undefined} input
 */
function caseHeading(result, input) {
  const {run, source} = result;
  return heading(
      caseName(result), result.verdict !== 'VERDICT_SOLVED' && verdictBadge(result.verdict),
      input?.rules === 'RULES_CODETREE' && 'CodeTree', source?.group,
      run?.cpuSeconds?.toFixed(3).concat(' s'),
      run?.peakMemoryKib ? `${figure(run.peakMemoryKib / 1024)} MiB` : null);
}

/**
 * @param {View} view
 * @param {string} batchId
 * @param {Batch} batch
 * @param {number} index
 */
async function wholeCase(view, batchId, batch, index) {
  const {result, input} = await view.call('GetCaseResult', {batchId, index, includeInput: true});
  const [top, messages] = [caseHeading(result, input), messagesCard(result, input)];
  if (input?.answerContent) return [top, filesCard(view, batch, result, input), messages];

  // A file that the client could not read as a case is stored only as its error.
  let whyNot = input?.text ? '' :
                             say('This page does not have the case’s input.',
                                 '이 페이지에는 이 케이스의 입력이 없습니다.');
  const trace = input && result.score !== undefined &&
      await wholeTrace(view, batchId, batch, result, input).catch((error) => {
        if (!(error instanceof CallError) || isRetryable(error)) throw error;
        whyNot = `${say('No replay', '리플레이 없음')}: ${error.message}`;
      });
  return [
    top,
    messages,
    trace ?
        card(
            say('Replay', '리플레이'), replayOf(view, trace, {withMistake: true, ownsKeys: true})) :
        card(
            say('Case', '케이스'),
            (result.score !== undefined || result.run) &&
                h('p', {class: 'lead'},
                  whatHappened(
                      result,
                      batch.student || result.run || input?.attempt ? 'program' : 'answer')),
            h('p', {class: 'quiet'}, rulesText(input?.rules)),
            listing(say('Input', '입력'), input?.text, {copy: true, numbered: true}),
            whyNot && emptyNote(whyNot)),
  ];
}

/**
 * @param {View} view
 * @param {string} batchId
 * @param {number} index
 */
export async function caseView(view, batchId, index) {
  const [found, {result}] = await Promise.all(
      [view.call('GetBatch', {batchId}), view.call('GetCaseResult', {batchId, index})]);
  const {batch} = found;
  view.title = caseName(result);
  view.trail = batch.assignmentId ? trailOf(batch) :
                                    [[batch.id ?? say('Results', '채점 결과'), {batch: batchId}]];
  const [top, ...rest] = await view.keep(
      'case', [batch.createTime, result.verdict], () => wholeCase(view, batchId, batch, index));
  return [top, supersededNotice(found), rest];
}

/**
 * The page of `explain --html`.
 * @param {View} view
 */
export async function savedReplayView(view) {
  const trace = await view.call('Explain', {});
  const {result, rules, spells = [], steps} = trace;
  view.title = result.name ?? say('A failing case', '틀리는 입력');
  return [
    heading(
        view.title, trace.attempted && verdictBadge(result.verdict),
        rules === 'RULES_CODETREE' ? 'CodeTree' : 'Baekjoon 21611',
        `N = ${steps?.[0].right.board.size}, M = ${spells.length}`),
    h('section', {class: 'card'},
      replayOf(view, trace, {forStudent: true, withMistake: true, ownsKeys: true})),
    messagesCard(result, undefined),
  ];
}
