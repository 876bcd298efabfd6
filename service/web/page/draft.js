// A program that is typed and not yet handed in. The browser keeps it, so it outlasts the tab.
// Once it is handed in only the tab keeps it, since the computer may be a shared one.

import {currentPlace} from './address.js';
import {browserStorage, tabStorage} from './storage.js';

/**
 * @typedef {object} Draft
 * @property {string} assignmentId
 * @property {string} text
 * @property {string} input One of the student's own, for a trial.
 * @property {string} suffix That of its language.
 * @property {boolean} isChosen Whether the student has chosen that.
 * @property {string} guess What the server made of it.
 * @property {boolean} isHandedIn
 */

/** @typedef {Record<string, Draft & {link: string}>} Drafts By course, assignment and student. */

/** @type {Drafts} Those that the browser has no room for. */
const unstored = {};

/** @return {Drafts} */
const storedDrafts = () => browserStorage.get('drafts') ?? {};

/** Enough to tell links apart, and too little to use one. */
const endOfLink = () => currentPlace().token?.slice(-6);

/** @param {GetLinkResponse} link */
const keyOf = ({courseKey, assignmentId, student}) =>
    JSON.stringify([courseKey, assignmentId, student]);

/**
 * A new link of the same student's finds it too.
 * @param {GetLinkResponse} link
 * @return {Draft|undefined}
 */
export const loadDraft = (link) => unstored[keyOf(link)] ?? storedDrafts()[keyOf(link)];

/**
 * @param {GetLinkResponse} link
 * @return {Draft|undefined}
 */
export const loadLastOfTab = (link) => tabStorage.get(keyOf(link));

/**
 * Calls `take` with what another tab types, so that neither can write over what the other has.
 * @param {GetLinkResponse} link
 * @param {(draft: Draft) => void} take
 */
export function followOtherTabs(link, take) {
  addEventListener('storage', () => {
    const draft = loadDraft(link);
    if (!draft) return;
    tabStorage.set(keyOf(link), undefined);
    take(draft);
  });
}

/**
 * @param {GetLinkResponse} link
 * @param {Draft} draft
 */
export function saveDraft(link, draft) {
  const [key, drafts] = [keyOf(link), storedDrafts()];
  unstored[key] = drafts[key] = {...draft, link: endOfLink() ?? ''};
  const isNeedless = draft.isHandedIn || (!draft.text && !draft.input);
  if (isNeedless) delete drafts[key];
  if (browserStorage.set('drafts', drafts) || isNeedless) delete unstored[key];
  tabStorage.set(keyOf(link), draft.isHandedIn ? draft : undefined);
}

/** What was typed under the link in the address, which may no longer say whose it is. */
export const draftsOfLink = () =>
    Object.values({...storedDrafts(), ...unstored}).filter(({link}) => link === endOfLink());

addEventListener(
    'beforeunload', (event) => Object.keys(unstored).length > 0 && event.preventDefault());
