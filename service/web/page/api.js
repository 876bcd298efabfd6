// Calls the server's RPCs, as JSON over HTTP.

import {currentPlace, rememberPlace} from './address.js';
import {callSaved, savedAddress} from './saved.js';
import {say} from './words.js';

export const isSaved = savedAddress !== undefined;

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

/**
 * Whether the same call may well work in a moment.
 * @param {unknown} error
 */
export const isRetryable = (error) =>
    error instanceof CallError && ['unavailable', 'resource_exhausted'].includes(error.code);

export const hasStudentLink = () => currentPlace().token?.startsWith('blzlink_') === true;

/** The staff's token lasts as long as the tab, and is never left in the address. */
export function staffToken() {
  const {token} = currentPlace();
  if (token !== undefined && !hasStudentLink()) {
    setStaffToken(token);
    rememberPlace({token: undefined});
  }
  return sessionStorage.getItem('token') ?? '';
}

/** @param {string} token */
export const setStaffToken = (token) => sessionStorage.setItem('token', token);

/** @param {string} method */
function serviceOf(method) {
  if (method === 'Explain') return 'JudgeService';
  if (method === 'UploadFile') return 'FileService';
  return /Batch|CaseResult/.test(method) ? 'BatchService' : 'GradingService';
}

/**
 * @template {keyof Replies} Method
 * @param {Method} method
 * @param {Requests[Method]} request
 * @param {AbortSignal} [signal]
 * @return {Promise<Replies[Method]>}
 */
export async function callServer(method, request, signal) {
  if (isSaved) {
    const reply = await callSaved(method, request);
    if (reply) return reply;
    throw new CallError(
        'not_found', say('This is not in the saved page.', '저장된 페이지에 없는 내용입니다.'));
  }
  const token = hasStudentLink() ? currentPlace().token : staffToken();
  const headers = {
    'Content-Type': 'application/json',
    ...token &&
        {
          Authorization: `Bearer ${token.replace(/[^!-~]/g, '?')}`
        }
  };
  let response, reply;
  try {
    response = await fetch(
        `blizzard.v1.${serviceOf(method)}/${method}`,
        {method: 'POST', headers, body: JSON.stringify(request), signal});
    reply = await response.json();
  } catch {
    signal?.throwIfAborted();
    throw new CallError(
        'unavailable', say('The server is not answering.', '서버가 응답하지 않습니다.'));
  }
  if (response.ok) return reply;
  throw new CallError(reply.code, reply.message);
}
