// Where the user was in a view: its filters, how far it and its lists were scrolled, and the focus.
// The browser cannot put these back by itself, since the view is drawn only once its data has come.

import {addressOf, currentPlace} from './address.js';
import {tabStorage} from './storage.js';

/** @typedef {{top: number, lists: Record<string, number[]>, focus?: string}} Position */

/** The rest of an address is filters. */
const NAMING = ['token', 'course', 'assignment', 'person', 'submission', 'batch', 'case'];

/** @param {Place} place */
const keyOf = (place) => `filters ${location.pathname}${addressOf(place)}`;

/** @param {Place} place That of the view in sight. */
export function rememberFilters(place) {
  const filters = Object.entries(currentPlace()).filter(([name]) => !NAMING.includes(name));
  tabStorage.set(keyOf(place), filters.length > 0 ? Object.fromEntries(filters) : undefined);
}

/**
 * With the filters that it last had in this tab.
 * @param {Place} place
 */
export const lastAddressOf = (place) => addressOf({...place, ...tabStorage.get(keyOf(place))});

/** A selector that finds it again. */
function focused() {
  const {activeElement} = document;
  const [named, href] = [activeElement?.closest('[id]'), activeElement?.getAttribute('href')];
  if (!named) return undefined;
  const id = `#${CSS.escape(named.id)}`;
  return named === activeElement ? id : href ? `${id} [href="${CSS.escape(href)}"]` : 'h1';
}

/** @return {Position} */
function position() {
  const lists = [...document.querySelectorAll('.scrolls[id], .totals, #source')].map(
      ({id, scrollLeft, scrollTop}) => [id, [scrollLeft, scrollTop]]);
  return {top: scrollY, lists: Object.fromEntries(lists), focus: focused()};
}

/** What names the view in sight. Empty while there is none. */
let shownView = '';
let isAtItsAddress = false;
let timer = 0;

const save = () => isAtItsAddress && history.replaceState(position(), '');

/** From now until `arrive`, the position on the screen is not that of the address. */
export function leave() {
  isAtItsAddress = false;
  clearTimeout(timer);
}

/** The screen has no view, but an error or the form to sign in. */
export function lose() {
  leave();
  shownView = '';
}

/**
 * After a change of filter or page, the list is in sight from its start.
 * @param {Position} before
 * @return {Position}
 */
function atList({top, lists, focus}) {
  const list = document.querySelector('#list, #outcome');
  const start = list ? list.getBoundingClientRect().top + scrollY : top;
  const isInSight = start >= top && start < top + innerHeight / 2;
  return {
    top: isInSight ? top : start - 12,
    lists,
    focus: list?.querySelector(focus ?? 'h1') ? focus : focus && `#${list?.id}`
  };
}

/**
 * Draws a view for the first time, and puts the user where they were in it, or else at its start.
 * @param {() => void} draw
 */
export function arrive(draw) {
  const before = position();
  const place = currentPlace();
  // To a student, another version is a change within their one page.
  if (place.token) delete place.submission;
  const view = JSON.stringify(NAMING.map((name) => place[name]));
  draw();
  /** @type {Position} */
  const {top, lists = {}, focus} = history.state ??
      (view === shownView ? atList(before) : {top: 0, focus: before.focus && 'h1'});
  [shownView, isAtItsAddress] = [view, true];
  for (const [id, [left, top]] of Object.entries(lists))
    document.getElementById(id)?.scrollTo(left, top);
  const control = focus && (document.querySelector(focus) ?? document.querySelector('h1'));
  if (control instanceof HTMLElement) control.focus({preventScroll: true});
  scrollTo(0, top);
  // A replay finds its height in the first frame.
  requestAnimationFrame(() => requestAnimationFrame(() => view === shownView && scrollTo(0, top)));
}

history.scrollRestoration = 'manual';
addEventListener(
    'click', ({target}) => target instanceof Element && target.closest('a, svg') && save(), true);
for (const type of ['scroll', 'focusin']) {
  addEventListener(type, () => {
    clearTimeout(timer);
    timer = setTimeout(save, 150);
  }, true);
}
addEventListener('popstate', leave);
