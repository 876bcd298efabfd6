// Gets a hand-in to the server through an outage, and says truly what became of it.

import {CallError, callServer, isOutage, isRetryable, messageOf, noAnswer, sleep, timeToSend} from './api.js';
import {say} from './words.js';

/** In milliseconds: how long one try is waited for, and when no more are begun. */
const [PATIENCE, LAST_TRY] = [15_000, 55_000];

/**
 * @param {unknown} error
 * @param {boolean} mayHaveArrived
 */
function failureText(error, mayHaveArrived) {
  const why = messageOf(error);
  if (mayHaveArrived) {
    return say(
        `It may not have arrived: ${why}. Try again; it will count once.`,
        `제출되지 않았을 수 있습니다: ${why}. 다시 해 보세요. 한 번만 접수됩니다.`);
  }
  return error instanceof CallError ?
      say(`Nothing was handed in: ${why}.`, `제출되지 않았습니다: ${why}.`) :
      why;
}

/**
 * The server compares the files with the latest hand-in, from whichever device, so a repeat counts
 * once. A try that is slow stays open beside the next: it may be waiting its turn at a busy server,
 * and would then have the earlier time.
 * @param {string|undefined} assignmentId
 * @param {(options: import('./api.js').CallOptions) => Promise<FileMessage[]>} readFiles
 * @param {(words: string) => void} showProgress
 * @return {Promise<boolean>} Whether the server had the same files already.
 */
export async function sendProgram(assignmentId, readFiles, showProgress) {
  const tries = new AbortController();
  const keepOpen = say('Keep this page open…', '페이지를 닫지 마세요…');
  const options = {
    signal: tries.signal,
    onSilence: () => showProgress(
        `${say('The server has not answered yet.', '서버가 아직 응답하지 않습니다.')} ${keepOpen}`)
  };
  addEventListener('beforeunload', (event) => event.preventDefault(), {signal: tries.signal});
  /** @type {Promise<CreateSubmissionResponse>[]} That of a try that has failed never settles. */
  const successes = [];
  let [files, mayHaveArrived] = [/** @type {FileMessage[]|undefined} */ (undefined), false];
  try {
    for (const end = performance.now() + LAST_TRY;; await sleep(500 + 1000 * Math.random())) {
      try {
        files ??= await readFiles(options);
        const sending = callServer(
            'CreateSubmission', {assignmentId, files, unlessUnchanged: true},
            {...options, limit: LAST_TRY + PATIENCE});
        successes.push(sending.catch(() => new Promise(() => {})));
        const reply = await Promise.race([
          sending, ...successes,
          sleep(PATIENCE + timeToSend(JSON.stringify(files).length))
              .then(() => Promise.reject(noAnswer()))
        ]);
        return reply.unchanged === true && !mayHaveArrived;
      } catch (error) {
        // A refusal for good comes only after the server has found that it lacks these files.
        mayHaveArrived = isRetryable(error) && (mayHaveArrived || (!!files && isOutage(error)));
        if (!isRetryable(error) || performance.now() > end)
          throw new Error(failureText(error, mayHaveArrived), {cause: error});
        showProgress(
            `${say('Trying again', '다시 시도하는 중입니다')}: ${messageOf(error)}. ${keepOpen}`);
      }
    }
  } finally {
    tries.abort();
  }
}
