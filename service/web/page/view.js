// One visit to one address. Its calls and its timers end when the user goes elsewhere.

import {callServer, isRetryable, isSaved} from './api.js';
import {say} from './words.js';

/** @param {string} text */
export function showTrouble(text) {
  const banner = document.getElementById('trouble');
  if (banner && banner.textContent !== text) banner.textContent = text;
}

export class View {
  /**
   * @param {AbortSignal} signal
   * @param {(error: unknown) => void} fail Replaces the view with an error.
   * @param {() => void} reload Builds it afresh.
   */
  constructor(signal, fail, reload) {
    this.reload = reload;
    this.signal = signal;
    this.fail = fail;
    /** The heading of the browser's tab. */
    this.title = '';
    /** @type {[words: string, address: string][]} The views above this one. */
    this.trail = [];
    /** @type {HTMLElement|false} What its filters and pages act on. */
    this.list = false;
  }

  /**
   * @template {keyof Replies} Method
   * @param {Method} method
   * @param {Requests[Method]} request
   */
  call(method, request) {
    return callServer(method, request, this.signal);
  }

  /**
   * Calls `refresh` for as long as the view is in sight, and waits out an outage.
   * @param {() => Promise<unknown>} refresh
   * @param {() => number} pause The milliseconds until the next time.
   */
  keepFresh(refresh, pause = () => 1000) {
    if (isSaved) return;
    let last = performance.now();
    let busy = false;
    const timer = setInterval(async () => {
      if (busy || document.hidden || performance.now() - last < pause()) return;
      busy = true;
      await this.attempt(refresh);
      [busy, last] = [false, performance.now()];
    }, 100);
    this.signal.addEventListener('abort', () => clearInterval(timer));
  }

  /**
   * For work on a view that is already shown, which an outage should not take away. It is
   * repeated until it succeeds.
   * @param {() => Promise<unknown>} work
   */
  async attempt(work) {
    while (!this.signal.aborted) {
      try {
        await work();
        return showTrouble('');
      } catch (error) {
        if (this.signal.aborted) return;
        if (!isRetryable(error)) return this.fail(error);
      }
      showTrouble(
          say('The server is not answering, so this may be out of date. Trying again…',
              '서버가 응답하지 않아 최신 내용이 아닐 수 있습니다. 다시 시도하는 중…'));
      await new Promise((resolve) => setTimeout(resolve, 1000 + 1000 * Math.random()));
    }
  }
}
