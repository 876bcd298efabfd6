// A batch's results, a page at a time, so that a million cases cost no more than a hundred.

import {addressOf, addressWith, currentPlace} from './address.js';
import {h, refill} from './dom.js';
import {card, emptyNote, searchBox, table, verdictBadge, verdictBar} from './parts.js';
import {caseName, differenceText, figure, howItEnded, say, toneOf, verdictText} from './words.js';

const CASES_PER_PAGE = 100;

/**
 * The server lists only forward. So for a filtered page's address, this is where the page before it
 * starts, if the user has come from there.
 * @type {Map<string, number>}
 */
const earlierPages = new Map();

/** @param {CaseResult} result */
function detailOf(result) {
  const {error, warnings} = result;
  return differenceText(result) || error?.message || howItEnded(result) ||
      (warnings && h('span', {class: 'limit'}, warnings[0].message));
}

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
  const chosen = currentPlace().verdict;
  const chips = [{verdict: undefined, count: caseCount}, ...verdictCounts];
  return chips.map(
      ({verdict, count}) =>
          h('a', {
            id: `chip-${verdict ?? 'all'}`,
            class: `chip ${verdict ? toneOf(verdict) : ''}`,
            href: addressWith({verdict, from: undefined}),
            'aria-current': verdict === chosen && 'true',
          },
            verdict ? verdictText(verdict) : say('All', '전체'), h('b', {}, figure(count))));
}

/**
 * @param {number} first
 * @param {number|undefined} next
 * @param {number} caseCount
 */
function pager(first, next, caseCount) {
  const {verdict, name} = currentPlace();
  const filtered = verdict !== undefined || name !== undefined;
  /** @param {number} from */
  const pageAt = (from) => addressWith({from: from > 0 ? from : undefined});
  if (next !== undefined) earlierPages.set(pageAt(next), first);
  const previous = filtered ? earlierPages.get(pageAt(first)) : first - CASES_PER_PAGE;
  /** @type {[id: string, words: string, from: number|undefined|false][]} */
  const links = [
    ['first-page', say('First', '처음'), first > 0 && 0],
    ['previous-page', say('Previous', '이전'), first > 0 && previous],
    ['next-page', say('Next', '다음'), next],
    ['last-page', say('Last', '끝'), next !== undefined && !filtered && caseCount - CASES_PER_PAGE],
  ];
  return links.map(
      ([id, words, from]) =>
          typeof from === 'number' && h('a', {id, class: 'button', href: pageAt(from)}, words));
}

/**
 * @param {import('./view.js').View} view
 * @param {string} batchId
 * @param {Batch} batch
 */
export async function caseList(view, batchId, batch) {
  const [totals, rows, pages] = [
    h('div', {class: 'stack'}), h('div', {id: 'cases'}),
    h('nav', {class: 'row', 'aria-label': say('Pages', '페이지')})
  ];
  let turn = 0;

  const load = async () => {
    const mine = ++turn;
    const {verdict, name = '', from} = currentPlace();
    const first = /^\d{1,9}$/.test(from) ? Number(from) : 0;
    const query = {
      batchId,
      firstIndex: first,
      verdicts: verdict ? [/** @type {Verdict} */ (verdict)] : [],
      nameContains: name,
      includePending: true
    };
    /** @type {CaseResult[]} One more than fits says where the next page starts. */
    const results = [];
    rows.ariaBusy = 'true';
    for (let pageToken; pageToken !== '' && results.length <= CASES_PER_PAGE;) {
      /** @type {Replies['ListCaseResults']} */
      const page = await view.call(
          'ListCaseResults', {...query, pageToken, pageSize: CASES_PER_PAGE + 1 - results.length});
      if (mine !== turn) return;
      results.push(...page.results ?? []);
      pageToken = page.nextPageToken ?? '';
    }
    rows.ariaBusy = 'false';
    refill(totals, verdictBar(batch), h('div', {class: 'row'}, verdictChips(batch)));
    refill(
        rows,
        results.length > 0 ?
            resultsTable(batchId, results.slice(0, CASES_PER_PAGE)) :
            emptyNote(
                batch.caseCount ? say('No case matches.', '조건에 맞는 케이스가 없습니다.') :
                                  say('There are no cases yet.', '아직 케이스가 없습니다.')));
    refill(pages, pager(first, results[CASES_PER_PAGE]?.index, batch.caseCount ?? 0));
  };
  await load();

  const jump = h('input', {
    id: 'from',
    type: 'number',
    min: 0,
    placeholder: say('From #', '시작 번호'),
    'aria-label': say('Start at this index', '이 번호부터 보기')
  });
  jump.onchange = () => location.assign(addressWith({from: jump.value || undefined}));
  const search = searchBox(
      'name', say('Find by name', '이름으로 찾기'), () => view.attempt(load), {from: undefined});
  view.list = card(
      say('Cases', '케이스'), totals,
      h('div', {class: 'row'}, search, (batch.caseCount ?? 0) > CASES_PER_PAGE && jump), rows,
      pages);
  return {
    element: view.list,
    /** @param {Batch} newer */
    update(newer) {
      batch = newer;
      return load();
    },
  };
}
