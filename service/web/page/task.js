// What a student reads before they hand in: the statement, the rules, the limits and the examples.

import {bytesOf} from './bytes.js';
import {create, h} from './dom.js';
import {downloads} from './files.js';
import {listing, table} from './parts.js';
import {caseName, counted, figure, language, say} from './words.js';

/**
 * The only markup that the pages take from anywhere. The server has made it from Markdown, with no
 * HTML let through, and the page's policy would run no script in it.
 * @type {{createHTML: (html: string) => string}|undefined}
 */
const statements = /** @type {any} */ (window).trustedTypes?.createPolicy(
    'statement', {createHTML: /** @param {string} html */ (html) => html});

/** @param {GetTaskResponse} task */
export const taskText = ({english, korean}) => ({...english, ...language === 'ko' && korean});

/** @param {string} html */
function statementOf(html) {
  const element = create('div', {id: 'statement', class: 'statement'});
  // eslint-disable-next-line no-restricted-properties
  element.innerHTML = statements?.createHTML(html) ?? html;
  // The student's link is in this tab's address.
  for (const link of element.querySelectorAll('a'))
    [link.target, link.rel] = ['_blank', 'noreferrer'];
  return element;
}

/** @param {GetTaskResponseLimits[]} limits */
function limitsTable(limits) {
  /** @type {Map<string, string[]>} */
  const languages = new Map();
  for (const {language = '', cpuSeconds, memoryMib} of limits) {
    const words = `${figure(cpuSeconds)} ${say('s', '초')}, ${figure(memoryMib)} MiB`;
    languages.set(words, [...languages.get(words) ?? [], language]);
  }
  return table(
      [say('Language', '언어'), `>${say('Limits for each test', '테스트별 제한')}`],
      [...languages].map(([words, names]) => [names.join(', '), words]));
}

/** @param {GroupPoints[]} groups */
function pointsTable(groups) {
  return table(
      [say('Group', '그룹'), say('Tests', '테스트'), `>${say('Points', '점수')}`],
      groups.map(
          ({name, total, scoring, lacks, maxPoints}) =>
              [name,
               [
                 figure(total),
                 scoring === 'SCORING_ALL' && say('all or nothing', '모두 맞아야 득점'),
                 lacks && say(`needs all of ${lacks}`, `${lacks} 그룹을 모두 맞아야 득점`)
               ].filter(Boolean)
                   .join(' · '),
               figure(maxPoints)]));
}

/**
 * @param {FeedbackRun} test
 * @param {number} index
 */
function exampleOf({input, answer, result}, index) {
  return h(
      'details', {class: 'example', open: index === 0}, h('summary', {}, caseName(result)),
      listing(say('Input', '입력'), input, {copy: true}),
      listing(say('Right output', '정답 출력'), answer ?? result.score?.toString()));
}

/** @param {GetLinkResponse} link */
function whatCountsText({counts}) {
  return counts === 'COUNTS_BEST' ?
      say('The one with the most points counts.', '점수가 가장 높은 제출이 반영됩니다.') :
      say('The latest counts, but one that is late or does not compile never lowers your mark.',
          '가장 최근 제출이 반영됩니다. 다만 지각 제출이나 컴파일되지 않는 제출로 점수가 내려가지는 않습니다.');
}

/**
 * @param {View} view
 * @param {GetLinkResponse} link
 * @param {GetTaskResponse} task
 * @param {boolean} open
 */
export function taskCard(view, link, task, open) {
  const {pdf, limits = [], groups, visibleTests = [], visibleTestsOmitted} = task;
  const {html} = taskText(task);
  const fetch = async () => {
    const reply = await view.call('GetTask', {assignmentId: link.assignmentId, pdf: true});
    return [bytesOf(reply.pdf?.content ?? '')];
  };
  const examples = visibleTests.map(exampleOf);
  return h(
      'details', {id: 'task', class: 'card task', open}, h('summary', {}, say('The task', '문제')),
      h('div', {class: 'stack'},
        html && view.keep('statement', link.revision, () => statementOf(html)),
        pdf && downloads(view, [{
                           id: 'pdf',
                           words: say('The statement (PDF)', '문제 (PDF)'),
                           name: `${link.assignmentId}.pdf`,
                           fetch
                         }]),
        h('h2', {}, say('Rules and limits', '규칙과 제한')),
        h('p', {},
          say('Your program reads standard input, and writes standard output. ',
              '프로그램은 표준 입력을 읽고 표준 출력에 씁니다. '),
          !groups && say('Each test is worth one point. ', '테스트 하나가 1점입니다. '),
          say('You may hand in again. ', '다시 제출할 수 있습니다. '), whatCountsText(link)),
        groups && pointsTable(groups), limitsTable(limits),
        examples.length > 0 && h('h2', {}, say('Visible tests', '공개 테스트')), examples,
        visibleTestsOmitted ?
            h('p', {class: 'quiet'}, counted(visibleTestsOmitted, 'more test', '테스트 #개는'),
              say(' did not fit here.', ' 자리가 없어 생략했습니다.')) :
            null));
}
