// Calls the server's RPCs, as JSON over HTTP.

import {currentPlace, rememberPlace} from './address.js';
import {callSaved, savedAddress} from './saved.js';
import {tabStorage} from './storage.js';
import {say} from './words.js';

export const isSaved = savedAddress !== undefined;

/** In milliseconds: when the user is told that a call has no answer, and when it is given up. */
const [SILENCE, LIMIT] = [5000, 15_000];

/** These work through a whole class, or all of an assignment's tests. */
const [SLOW_METHODS, LIMIT_OF_SLOW] = [/^(Put|Export|Rejudge|CreateLinks)/, 600_000];

/**
 * How many milliseconds longer a request or a reply may take, on a poor connection.
 * @param {number} bytes
 */
export const timeToSend = (bytes) => bytes / 32;

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class CallError extends Error {
  /**
   * @param {string} code Such as "not_found".
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export const noAnswer = () =>
    new CallError('unavailable', say('the server did not answer', '서버가 응답하지 않았습니다'));

/**
 * @param {unknown} error
 * @param {string[]} codes
 */
export const hasCode = (error, ...codes) =>
    error instanceof CallError && codes.includes(error.code);

/**
 * Whether the call may have been carried out all the same. Any other error is a refusal.
 * @param {unknown} error
 */
export const isOutage = (error) =>
    hasCode(error, 'unavailable', 'deadline_exceeded', 'canceled', 'internal', 'unknown');

/**
 * Whether the same call may well work in a moment.
 * @param {unknown} error
 */
export const isRetryable = (error) => isOutage(error) || hasCode(error, 'resource_exhausted');

/** @param {unknown} error */
export const isDenial = (error) => hasCode(error, 'unauthenticated', 'permission_denied');

/** @param {unknown} error */
export const messageOf = (error) => error instanceof Error ? error.message : String(error);

/**
 * For `catch`, where it is no error that something does not exist.
 * @param {unknown} error
 */
export function unlessNotFound(error) {
  if (!hasCode(error, 'not_found')) throw error;
  return undefined;
}

export const hasStudentLink = () => currentPlace().token?.startsWith('blzlink_') === true;

/** @type {string} */
let tokenOfStaff = tabStorage.get('token') ?? '';

/** The staff's token lasts as long as the tab, and is never left in the address. */
export function staffToken() {
  const {token} = currentPlace();
  if (token !== undefined && !hasStudentLink()) {
    setStaffToken(token);
    rememberPlace({token: undefined});
  }
  return tokenOfStaff;
}

/** @param {string} token */
export const setStaffToken = (token) => tabStorage.set('token', tokenOfStaff = token);

/** @param {string} method */
function serviceOf(method) {
  if (method === 'Explain') return 'JudgeService';
  if (method === 'UploadFile') return 'FileService';
  return /Batch|CaseResult/.test(method) ? 'BatchService' : 'GradingService';
}

/**
 * @typedef {{signal?: AbortSignal, onSilence?: () => void, limit?: number}} CallOptions
 */

/**
 * @param {string} method
 * @param {string} body
 * @param {CallOptions} options
 */
async function post(method, body, {signal, onSilence, limit = LIMIT}) {
  const token = hasStudentLink() ? currentPlace().token : staffToken();
  const headers = new Headers({'Content-Type': 'application/json'});
  if (token) headers.set('Authorization', `Bearer ${token.replace(/[^!-~]/g, '?')}`);
  const call = new AbortController();
  const end = () => call.abort();
  /** @type {number[]} */
  let timers = [];
  /** @param {number} bytes */
  const expect = (bytes) => {
    timers.forEach(clearTimeout);
    timers = SLOW_METHODS.test(method) ? [setTimeout(end, LIMIT_OF_SLOW + timeToSend(bytes))] : [
      setTimeout(end, limit + timeToSend(bytes)),
      setTimeout(() => onSilence?.(), SILENCE + timeToSend(bytes))
    ];
  };
  signal?.throwIfAborted();
  signal?.addEventListener('abort', end);
  try {
    expect(body.length);
    const response = await fetch(
        `blizzard.v1.${serviceOf(method)}/${method}`,
        {method: 'POST', headers, body, signal: call.signal});
    expect(Number(response.headers.get('Content-Length')));
    return {status: response.status, text: await response.text()};
  } catch {
    signal?.throwIfAborted();
    return {status: 0, text: ''};
  } finally {
    timers.forEach(clearTimeout);
    signal?.removeEventListener('abort', end);
  }
}

/**
 * @template {keyof Replies} Method
 * @param {Method} method
 * @param {Requests[Method]} request
 * @param {CallOptions} options
 * @return {Promise<Replies[Method]>}
 */
export async function callServer(method, request, options = {}) {
  if (isSaved) {
    const reply = await callSaved(method, request);
    if (reply) return reply;
    throw new CallError(
        'not_found', say('This is not in the saved page.', '저장된 페이지에 없는 내용입니다.'));
  }
  const {status, text} = await post(method, JSON.stringify(request), options);
  // A proxy answers in a form of its own.
  const reply = text.startsWith('{') && JSON.parse(text);
  if (reply && status === 200) return reply;
  if (reply.code)
    throw new CallError(reply.code, say(reply.message, reply.korean ?? reply.message));
  if (status === 413)
    throw new CallError('invalid_argument', say('it is too large', '너무 큽니다'));
  const isChange = /^(Put|Update|Rejudge|Revoke)/.test(method) && !('validateOnly' in request);
  if (!isChange) throw noAnswer();
  throw new CallError(
      'unavailable',
      say('The server did not answer, but may have done it all the same.',
          '서버가 응답하지 않았지만 처리되었을 수도 있습니다.'));
}
