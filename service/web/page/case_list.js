// A batch's results, a page at a time, so that a million cases cost no more than a hundred.

import {addressOf, addressWith, currentPlace} from './address.js';
import {h} from './dom.js';
import {searchBox, searchText} from './filters.js';
import {emptyNote, listCard, table, verdictBadge, verdictBar} from './parts.js';
import {caseName, figure, isFailure, phraseText, say, toneOf, verdictText} from './words.js';

const CASES_PER_PAGE = 100;

/** In the address, in place of one verdict. */
const ALL_FAILURES = 'failed';

/** @param {CaseResult} result */
const detailOf = ({detail, error, warnings}) => phraseText(detail) || error?.message ||
    (warnings && h('span', {class: 'limit'}, warnings[0].message));

/**
 * @param {string} batchId
 * @param {CaseResult[]} results
 */
function resultsTable(batchId, results) {
  const timed = results.some(({run}) => run?.cpuSeconds);
  const scored = results.some(({score}) => score !== undefined);
  const columns = [
    '>~#', say('Case', '케이스'), say('Verdict', '판정'),
    ...scored ? [`>${say('Right', '정답')}`, `>${say('Given', '제출 답')}`] : [],
    `>~${timed ? say('CPU time', 'CPU 시간') : ''}`, `~${say('Detail', '설명')}`
  ];
  return table(
      columns,
      results.map(
          (result) =>
              [String(result.index),
               h('a', {href: addressOf({batch: batchId, case: result.index})}, caseName(result)),
               verdictBadge(result.verdict),
               ...scored ? [result.score?.toString(), result.claimed?.toString()] : [],
               result.run?.cpuSeconds?.toFixed(3).concat(' s'),
               detailOf(result),
  ]));
}

/** @param {Batch} batch */
function verdictChips({verdictCounts = [], caseCount}) {
  /** @type {(verdict: string|undefined, tone: string, words: string, count?: number) => Content} */
  const chip = (verdict, tone, words, count) =>
      h('a', {
        id: `chip-${verdict ?? 'all'}`,
        class: `chip ${tone}`,
        href: addressWith({verdict, from: undefined}),
        'aria-current': verdict === currentPlace().verdict && 'true',
      },
        words, h('b', {}, figure(count)));
  const failures = verdictCounts.filter(({verdict}) => isFailure(verdict));
  return [
    chip(undefined, '', say('All', '전체'), caseCount),
    (failures.length > 1 || currentPlace().verdict === ALL_FAILURES) &&
        chip(
            ALL_FAILURES, '', say('All failures', '모든 실패'),
            failures.reduce((sum, {count}) => sum + count, 0)),
    verdictCounts.map(
        ({verdict, count}) => chip(verdict, toneOf(verdict), verdictText(verdict), count))
  ];
}

/**
 * Where this page starts. The server lists only forward, so under a filter the address also has
 * where the pages before it do, as in "from=700-1400".
 */
const pageStarts = () => [0, ...(currentPlace().from?.match(/\b\d{1,9}\b/g) ?? []).map(Number)];

/**
 * @param {number|undefined} next
 * @param {number} caseCount
 */
function pager(next, caseCount) {
  const filtered = currentPlace().verdict !== undefined || searchText('name') !== '';
  const starts = pageStarts();
  const first = starts[starts.length - 1];
  /** @type {[id: string, words: string, starts: number[]|false][]} */
  const links = [
    ['first-page', say('First', '처음'), first > 0 && []],
    [
      'previous-page', say('Previous', '이전'),
      first > 0 && (filtered ? starts.slice(0, -1) : [first - CASES_PER_PAGE])
    ],
    ['next-page', say('Next', '다음'), next !== undefined && [...filtered ? starts : [], next]],
    [
      'last-page', say('Last', '끝'),
      next !== undefined && !filtered && [caseCount - CASES_PER_PAGE]
    ],
  ];
  return links.map(([id, words, to]) => {
    const from = to && to.filter((start) => start > 0).join('-');
    return to && h('a', {id, class: 'button', href: addressWith({from: from || undefined})}, words);
  });
}

/**
 * It has one more than fits, if there is one, which says where the next page starts.
 * @param {View} view
 * @param {ListCaseResultsRequest} query
 */
async function pageOfResults(view, query) {
  /** @type {CaseResult[]} */
  const results = [];
  for (let pageToken; pageToken !== '' && results.length <= CASES_PER_PAGE;) {
    /** @type {Replies['ListCaseResults']} */
    const page = await view.call(
        'ListCaseResults', {...query, pageToken, pageSize: CASES_PER_PAGE + 1 - results.length});
    results.push(...page.results ?? []);
    pageToken = page.nextPageToken ?? '';
  }
  return results;
}

/**
 * @param {View} view
 * @param {string} batchId
 * @param {Batch} batch
 */
export async function caseList(view, batchId, batch) {
  const {verdict} = currentPlace();
  const {caseCount = 0, verdictCounts = []} = batch;
  const verdicts =
      verdictCounts.map((count) => count.verdict)
          .filter((each) => verdict === ALL_FAILURES ? isFailure(each) : each === verdict);
  const query = {
    batchId,
    firstIndex: pageStarts().at(-1),
    verdicts,
    nameContains: searchText('name'),
    includePending: true
  };
  const results = verdict && verdicts.length === 0 ?
      [] :
      await view.keep('cases', [query, batch], () => pageOfResults(view, query));
  const jump = h('input', {
    id: 'from',
    type: 'number',
    min: 0,
    placeholder: say('From #', '시작 번호'),
    'aria-label': say('Start at this index', '이 번호부터 보기'),
    onchange: ({target}) => location.assign(addressWith({from: target.value || undefined}))
  });
  return listCard(
      say('Cases', '케이스'), verdictBar(batch), h('div', {class: 'row'}, verdictChips(batch)),
      h('div', {class: 'row'},
        searchBox(view, 'name', say('Find by name', '이름으로 찾기'), {from: undefined}),
        caseCount > CASES_PER_PAGE && jump),
      h('div', {id: 'cases'},
        results.length > 0 ?
            resultsTable(batchId, results.slice(0, CASES_PER_PAGE)) :
            emptyNote(
                caseCount ? say('No case matches.', '조건에 맞는 케이스가 없습니다.') :
                            say('There are no cases yet.', '아직 케이스가 없습니다.'))),
      h('nav', {class: 'row', 'aria-label': say('Pages', '페이지')},
        pager(results[CASES_PER_PAGE]?.index, caseCount)));
}
