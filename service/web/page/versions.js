// A student's submissions, as they and the staff see them. Each list has the newest first.

import {textOf} from './bytes.js';
import {h} from './dom.js';
import {card, listing, table} from './parts.js';
import {handedInText, say, standingText} from './words.js';

/**
 * "#2".
 * @param {string|undefined} id
 * @param {Submission[]} submissions
 */
export const versionOf = (id, submissions) =>
    `#${submissions.length - submissions.findIndex((each) => each.id === id)}`;

/**
 * @param {Submission[]} submissions
 * @param {string|undefined} shownId
 * @param {(submission: Submission) => string} addressFor
 */
export function versionsCard(submissions, shownId, addressFor) {
  /** @type {(submission: Submission, i: number) => Content[]} */
  const cellsOf = (submission, i) =>
      [h('a', {href: addressFor(submission), 'aria-current': submission.id === shownId && 'page'},
         h('b', {}, `#${submissions.length - i}`), handedInText(submission),
         submission.counts && h('span', {class: 'badge idle'}, say('counts', '성적 반영 대상')),
         submission.late && h('span', {class: 'badge limit'}, say('late', '지각'))),
       submission.languageTitle, [
         standingText(submission),
         submission.outdated && h('small', {}, say('earlier revision', '과제 변경 전'))
       ]];
  return card(
      say('Versions', '제출 기록'),
      submissions.length > 0 &&
          table(
              [
                say('Handed in', '제출 시각'), `~${say('Language', '언어')}`,
                `>${say('Points', '점수')}`
              ],
              submissions.map(cellsOf)));
}

/** @param {FileMessage[]|undefined} files */
export function sourceCard(files = []) {
  return card(
      say('Source', '소스 코드'),
      files.map(
          ({name, content, text}) =>
              listing(name, text ?? (textOf(content) || '\n'), {copy: true, numbered: true})));
}

/**
 * Says what the mark is, where that is not the points of the submission in view.
 * @param {Submission|undefined} row
 * @param {Submission|undefined} shown
 * @param {Submission[]} submissions
 */
export function markNotice(row, shown, submissions) {
  if (!row || (!row.overridden && shown?.counts)) return null;
  const [version, mark] = [versionOf(row.id, submissions), standingText(row)];
  return h(
      'p', {id: 'mark', class: 'notice'},
      row.overridden ?
          say(`The course staff have set the mark: ${mark}.`, `담당자가 정한 점수: ${mark}.`) :
          shown?.waiting ?
          say(`For now, version ${version} counts: ${mark}.`,
              `현재 반영되는 제출은 ${version}입니다: ${mark}.`) :
          say(`This version does not count. Version ${version} does: ${mark}.`,
              `이 제출은 반영되지 않습니다. 반영되는 제출은 ${version}입니다: ${mark}.`));
}
