// Answers calls from the replies inside a saved page. service/web/saved_pages.cc writes them.
//
// The first line is the address of the page's first view. Each other line is a key, "METHOD/ID",
// and a reply as JSON, or as that compressed with zlib and in base64. A reply is parsed when it is
// asked for, so a large class opens as quickly as a small one.

import {bytesOf} from './bytes.js';

const savedLines = document.getElementById('saved')?.textContent?.split('\n');

/** Undefined unless the page is a saved one. */
export const savedAddress = savedLines?.[0];

/** @type {Map<string, string[]>} */
const savedReplies = new Map();
for (const line of savedLines?.slice(1) ?? []) {
  const key = line.slice(0, line.indexOf(' '));
  if (!savedReplies.has(key)) savedReplies.set(key, []);
  savedReplies.get(key)?.push(line.slice(key.length + 1));
}

/**
 * Undefined if the page has no such reply.
 * @param {string} key
 * @return {Promise<any>}
 */
export async function savedReply(key) {
  const text = savedReplies.get(key)?.[0];
  if (text === undefined || text.startsWith('{')) return text && JSON.parse(text);
  return new Response(
             new Blob([bytesOf(text)]).stream().pipeThrough(new DecompressionStream('deflate')))
      .json();
}

/** @type {Map<string, CaseResult[]>} */
const savedResults = new Map();

/** @param {string} batchId */
function resultsOfBatch(batchId) {
  const results = savedResults.get(batchId) ??
      (savedReplies.get(`ListCaseResults/${batchId}`) ??
       []).flatMap((page) => JSON.parse(page).results ?? []);
  savedResults.set(batchId, results);
  return results;
}

/** @type {Record<string, (request: any) => Promise<any>>} */
const SAVED_METHODS = {
  Explain: ({index = ''}) => savedReply(`Explain/${index}`),
  GetBatch: ({batchId}) => savedReply(`GetBatch/${batchId}`),
  DiagnoseBatch: async ({batchId}) => await savedReply(`DiagnoseBatch/${batchId}`) ?? {},
  GetGradebook: () => savedReply('GetGradebook/'),
  GetSubmission: ({submissionId}) => savedReply(`GetSubmission/${submissionId}`),
  GetFeedback: () => savedReply('GetFeedback/'),
  ExportGradebook: ({format}) => savedReply(`ExportGradebook/${format}`),

  async GetCaseResult({batchId, index}) {
    const result = resultsOfBatch(batchId).find((each) => each.index === index);
    return await savedReply(`GetCaseResult/${index}`) ?? (result && {result});
  },

  async ListCaseResults({batchId, firstIndex, verdicts, nameContains, pageSize}) {
    const results = [];
    for (const result of resultsOfBatch(batchId)) {
      if (result.index < firstIndex || !(result.name ?? '').includes(nameContains)) continue;
      if (verdicts.length === 0 || verdicts.includes(result.verdict)) results.push(result);
      if (results.length === pageSize) break;
    }
    return {results};
  },
};

/**
 * Undefined if the page has no such reply.
 * @param {string} method
 * @param {object} request
 */
export const callSaved = (method, request) => SAVED_METHODS[method]?.(request);
