// The controls that narrow a list. Each keeps its value in the address.

import {currentPlace} from './address.js';
import {h} from './dom.js';

/** @type {Record<string, number>} */
const timers = {};

/**
 * @param {View} view
 * @param {string} name
 * @param {string} label
 * @param {Place} resets What else leaves the address on a change.
 */
export function searchBox(view, name, label, resets = {}) {
  /** @param {{target: HTMLInputElement}} event */
  const oninput = ({target}) => {
    clearTimeout(timers[name]);
    timers[name] =
        setTimeout(() => view.filter({[name]: target.value || undefined, ...resets}), 150);
  };
  const value = currentPlace()[name];
  return h('input', {
    type: 'search',
    id: name,
    placeholder: label,
    'aria-label': label,
    maxlength: 80,
    value,
    oninput
  });
}

/**
 * @param {View} view
 * @param {string} name
 * @param {string} label
 * @param {[value: string, words: string][]} choices The first one's value is empty.
 * @param {Place} resets
 */
export function choiceBox(view, name, label, choices, resets = {}) {
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = ({target}) => view.filter({[name]: target.value || undefined, ...resets});
  return h(
      'select', {id: name, 'aria-label': label, onchange},
      choices.map(
          ([value, words]) =>
              h('option', {value, selected: value === currentPlace()[name]}, words)));
}

/**
 * What a search box has, without stray spaces.
 * @param {string} name
 */
export const searchText = (name) => (currentPlace()[name] ?? '').trim().normalize();

const letters = new Intl.Collator('en', {usage: 'search', sensitivity: 'base'});

/**
 * Whether a name has each word of the search, in any order, letter case and accents.
 * @param {string} name
 * @param {string} search
 */
export function nameMatches(name, search) {
  return search.split(/[\s,]+/).every((word) => {
    for (let i = 0; i + word.length <= name.length; ++i) {
      if (letters.compare(name.slice(i, i + word.length), word) === 0) return true;
    }
    return false;
  });
}
