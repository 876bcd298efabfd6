// What every control that changes something is made of: a right to it, a question, and a report.

import {isSaved} from './api.js';
import {h, refill} from './dom.js';
import {say} from './words.js';

/**
 * Whether the staff's token may change anything. The server checks this too.
 * @param {import('./view.js').View} view
 */
export const mayAct = async (view) =>
    !isSaved && (await view.call('GetCaller', {})).role !== 'reader';

/**
 * Resolves to whether the user has agreed. Enter and Escape both say no.
 * @param {string} question
 * @param {string} yes
 * @param {Content[]} lines
 * @return {Promise<boolean>}
 */
export function confirmed(question, yes, ...lines) {
  /** @type {(answer: string) => () => void} */
  const close = (answer) => () => dialog.close(answer);
  const dialog =
      h('dialog', {'aria-label': question},
        h('div', {class: 'stack'}, h('h2', {}, question),
          h('div', {class: 'stack scrolls'}, lines.flat().map((line) => line && h('p', {}, line))),
          h('div', {class: 'row'},
            h('button', {id: 'cancel', autofocus: true, onclick: close('')}, say('Cancel', '취소')),
            h('button', {id: 'confirm', class: 'primary', onclick: close('yes')}, yes))));
  document.body.append(dialog);
  dialog.showModal();
  addEventListener('hashchange', close(''), {once: true});
  return new Promise((resolve) => dialog.onclose = () => {
    dialog.remove();
    resolve(dialog.returnValue === 'yes');
  });
}

/** Runs a card's actions one at a time, and shows under them how the last one went. */
export class Actions {
  /** @param {string} id */
  constructor(id) {
    this.report = h('div', {id, class: 'stack', role: 'status'});
    this.busy = false;
  }

  /**
   * @param {() => Promise<Content|void>} work It gives the lines to show, or throws the reason.
   * @param {HTMLElement} [button]
   */
  async run(work, button) {
    if (this.busy) return;
    this.busy = true;
    refill(this.report);
    button?.classList.add('working');
    try {
      refill(this.report, [await work() ?? []].flat().map((line) => line && h('p', {}, line)));
    } catch (error) {
      refill(this.report, h('p', {class: 'wrong'}, error instanceof Error ? error.message : ''));
    }
    button?.classList.remove('working');
    this.busy = false;
  }

  /**
   * @param {string} id
   * @param {string} words
   * @param {() => Promise<Content|void>} work
   */
  button(id, words, work) {
    const button = h('button', {id, type: 'button'}, words);
    button.onclick = () => this.run(work, button);
    return button;
  }
}

/**
 * @param {string} id
 * @param {string} label
 * @param {import('./dom.js').Attributes} attributes
 */
export const field = (id, label, attributes = {}) =>
    h('input', {id, type: 'text', placeholder: label, 'aria-label': label, ...attributes});
