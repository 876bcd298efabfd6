// What every control that changes something is made of: a right to it, a question, and a report.

import {isSaved, messageOf} from './api.js';
import {create, h, render} from './dom.js';
import {say} from './words.js';

/**
 * Whether the staff's token may change anything. The server checks this too.
 * @param {View} view
 */
export const mayAct = async (view) =>
    !isSaved && (await view.read('GetCaller', {})).role !== 'reader';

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
  const dialog = create(
      'dialog', {'aria-label': question},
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
    this.report = create('div', {id, class: 'stack', role: 'status'});
    this.busy = false;
  }

  /**
   * @param {View} view
   * @param {string} id That of its report.
   * @param {unknown} [version] A new one clears the report.
   */
  static of(view, id, version) {
    return view.keep(id, version, () => new Actions(id));
  }

  /**
   * @param {() => Promise<Content|void>} work It gives the lines to show, or throws the reason.
   * @param {Element} [button]
   */
  async run(work, button) {
    if (this.busy) return;
    this.busy = true;
    render(this.report);
    button?.classList.add('working');
    try {
      render(this.report, [await work() ?? []].flat().map((line) => line && h('p', {}, line)));
    } catch (error) {
      render(this.report, h('p', {class: 'wrong'}, messageOf(error)));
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
    return h('button', {id, type: 'button', onclick: ({target}) => this.run(work, target)}, words);
  }
}

/**
 * The input or the choice that is on the page under this id.
 * @param {string} id
 */
export const control = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * @param {string} id
 * @param {string} label
 * @param {Attributes} attributes
 */
export const field = (id, label, attributes = {}) =>
    h('input', {id, type: 'text', placeholder: label, 'aria-label': label, ...attributes});
