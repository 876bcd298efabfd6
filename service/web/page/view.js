// One visit to one address. A view is a function that calls the server and describes the page. It
// is run again every few seconds, so nothing that it shows can go stale. What is costly to fetch or
// to build, it keeps until something that it depends on has changed.

import {rememberPlace} from './address.js';
import {CallError, callServer, isDenial, isRetryable, isSaved, sleep} from './api.js';
import {say} from './words.js';

/** @param {boolean} isOut */
function showOutage(isOut) {
  const banner = /** @type {HTMLElement} */ (document.getElementById('trouble'));
  const text = isOut ? say('The server is not answering, so this may be out of date. Trying again…',
                           '서버가 응답하지 않아 최신 내용이 아닐 수 있습니다. 다시 시도하는 중…') :
                       '';
  if (banner.textContent !== text) banner.textContent = text;
}

/** Nothing may move under a finger or a button that is down. A menu can swallow the release. */
let stillUntil = 0;
addEventListener('pointerdown', () => stillUntil = performance.now() + 3000, true);
for (const type of ['pointerup', 'pointercancel'])
  addEventListener(type, () => stillUntil = performance.now() + 50, true);

export class View {
  /** The heading of the browser's tab. */
  title = '';
  /** @type {[words: string, place: Place][]} The views above this one. */
  trail = [];
  /** @type {Place|undefined} Its address without any filter, if it has filters. */
  place;
  /** The milliseconds until it is run again. */
  pause = 0;

  #visit = new AbortController();
  signal = this.#visit.signal;
  /** @type {Map<string, {version: string, value: any}>} */
  #kept = new Map();
  #turn = 0;
  #timer = 0;
  #isShown = false;
  #describe;
  #screen;

  /**
   * @param {(view: View) => Promise<Content>} describe
   * @param {{show: (content: Content) => void, fail: (error: unknown) => void,
   *     setBusy: (busy: boolean) => void}} screen
   */
  constructor(describe, screen) {
    this.#describe = describe;
    this.#screen = screen;
    addEventListener(
        'visibilitychange', () => isSaved || document.hidden || this.refresh(),
        {signal: this.signal});
  }

  /** Ends its calls, timers and listeners. */
  close() {
    this.#visit.abort();
    clearTimeout(this.#timer);
  }

  /**
   * @template {keyof Replies} Method
   * @param {Method} method
   * @param {Requests[Method]} request
   */
  call(method, request) {
    return callServer(method, request, {signal: this.signal, onSilence: () => showOutage(true)});
  }

  /**
   * What `make` gave the last time, unless `version` has changed or that has failed.
   * @template Value
   * @param {string} name
   * @param {unknown} version It is compared as JSON.
   * @param {() => Value} make
   * @return {Value}
   */
  keep(name, version, make) {
    const [kept, wanted] = [this.#kept.get(name), JSON.stringify([version])];
    if (kept?.version === wanted) return kept.value;
    const value = make();
    this.#kept.set(name, {version: wanted, value});
    if (value instanceof Promise)
      value.catch(() => this.#kept.get(name)?.value === value && this.forget(name));
    return value;
  }

  /** @param {string} name */
  forget(name) {
    this.#kept.delete(name);
  }

  /**
   * A call that is kept under its method's name.
   * @template {keyof Replies} Method
   * @param {Method} method
   * @param {Requests[Method]} request
   * @param {unknown} [version]
   */
  read(method, request, version) {
    return this.keep(method, [request, version], () => this.call(method, request));
  }

  /**
   * Changes a filter, with no new entry in the browser's history.
   * @param {Place} changes
   */
  filter(changes) {
    if (this.signal.aborted) return;
    rememberPlace(changes);
    this.#screen.setBusy(true);
    this.refresh();
  }

  /** Runs it now. An outage takes away nothing that is shown, and is waited out. */
  async refresh() {
    const turn = ++this.#turn;
    clearTimeout(this.#timer);
    this.pause = 2000;
    const {content, error} = await this.#describe(this).then(
        (content) => ({content, error: undefined}), (error) => ({content: null, error}));
    while (this.#isShown && performance.now() < stillUntil) await sleep(20);
    if (turn !== this.#turn || this.signal.aborted) return;

    const isWaitedOut = this.#isShown && isRetryable(error);
    showOutage(isWaitedOut);
    if (!error) this.#screen.show(content);
    if (error && !isWaitedOut) this.#screen.fail(error);
    this.#screen.setBusy(false);
    this.#isShown = !error || isWaitedOut;
    if (error && (isDenial(error) || !(error instanceof CallError))) return this.close();
    if (isSaved) return;
    const pause = isRetryable(error) ? 1000 + 1000 * Math.random() : error ? 5000 : this.pause;
    this.#timer = setTimeout(() => document.hidden || this.refresh(), pause);
  }
}
