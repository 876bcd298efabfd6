// The words of a replay.

import {counted, say, whatHappened} from './words.js';

/** @typedef {import('./trace.js').Trace} TraceOfCase */

/** @type {Record<string, string>} */
const DIRECTIONS = {
  DIRECTION_UP: say('up', '위'),
  DIRECTION_DOWN: say('down', '아래'),
  DIRECTION_LEFT: say('left', '왼쪽'),
  DIRECTION_RIGHT: say('right', '오른쪽'),
};

/**
 * @param {ExplainResponseFrame} frame
 * @param {boolean} waits Whether the side has not moved in this step.
 * @param {Spell[]} spells
 */
export function captionOf(
    {phase, spell = 0, wave, removed = [], crashed, keptOffBoard}, waits, spells) {
  if (crashed) return say('The program crashes here', '여기서 비정상 종료합니다');
  if (waits) return say('Nothing more explodes', '더 폭발할 구슬이 없습니다');
  if (spell === 0) return say('The board at the start', '처음 격자');
  const marbles = counted(removed.length, 'marble', '구슬 #개');
  const {direction, distance} = spells[spell - 1];
  /** @type {Partial<Record<typeof phase, string>>} */
  const words = {
    PHASE_STRIKE:
        say(`Strike ${DIRECTIONS[direction]} ${distance}: ${marbles} hit`,
            `블리자드 ${DIRECTIONS[direction]} ${distance}칸: ${marbles} 파괴`),
    PHASE_CLOSE_UP: say('The line closes up', '빈 칸으로 구슬 이동'),
    PHASE_EXPLOSION: say(`Explosion ${wave}: ${marbles}`, `${wave}번째 폭발: ${marbles}`),
    PHASE_TRANSFORM: say('Transform: each run becomes a pair', '변화: 그룹마다 구슬 두 개로'),
  };
  return words[phase] +
      (keptOffBoard ?
           say(`, ${keptOffBoard} kept off the board`, `, 격자 밖에 ${keptOffBoard}개 남음`) :
           '');
}

/**
 * For what a program really held.
 * @param {ExplainResponseFrame} frame
 */
export function sightingText({variable, sourceLine, keptOffBoard}) {
  if (!variable) return say('Not seen at this step', '이 단계에서는 관찰되지 않았습니다');
  return variable +
      (sourceLine ? say(`, after line ${sourceLine}`, `, ${sourceLine}번째 줄 실행 뒤`) : '') +
      (keptOffBoard ? say(', with more off the board', ', 격자 밖에 더 있음') : '');
}

/**
 * "spell 1, step 3".
 * @param {TraceOfCase} trace
 * @param {number} at
 */
export function momentText(trace, at) {
  const {spell, step} = trace.momentOf(at);
  return spell === 0 ? say('the start', '시작') :
                       say(`spell ${spell}, step ${step}`, `${spell}번째 마법의 ${step}단계`);
}

/**
 * What a replay opens with: the right answer, what was given instead, and the first difference.
 * @param {TraceOfCase} trace
 * @param {boolean} forStudent
 */
export function leadOf(trace, forStudent) {
  const {result, attempted, mistake, firstDifference} = trace.reply;
  const sentences =
      [whatHappened(result, attempted ? forStudent ? 'student' : 'program' : 'answer')];
  const moment = firstDifference !== undefined && momentText(trace, firstDifference);
  const parting = moment && say(`First difference: ${moment}.`, `처음 달라지는 곳: ${moment}.`);
  if (!mistake) return [...sentences, parting || []].flat().join(' ');
  const {crashed, score = '0'} = trace.steps[trace.last][1];
  if (crashed ? result.verdict !== 'VERDICT_RUNTIME_ERROR' : Number(score) !== result.claimed) {
    sentences.push(
        crashed ? say(`With ${mistake.name} a program crashes.`,
                      `${mistake.name} 실수가 있으면 비정상 종료합니다.`) :
                  say(`With ${mistake.name} it is ${score}.`,
                      `${mistake.name} 실수가 있으면 ${score}입니다.`));
  }
  sentences.push(
      parting ||
      say('This case does not expose that mistake.',
          '이 케이스에서는 그 실수가 드러나지 않습니다.'));
  return sentences.join(' ');
}

/**
 * @param {TraceOfCase} trace
 * @param {number} at
 * @param {number[]} differences
 */
export function differenceText(trace, at, differences) {
  if (trace.steps[at].length < 2 || trace.isUnseen(at, 1)) return '';
  if (differences.length === 0) return say('The boards are the same.', '두 격자가 같습니다.');
  const [row, column] = trace.rowAndColumn(differences[0]).map((n) => n + 1);
  const count = differences.length;
  return say(
      count === 1 ? `One cell differs: row ${row}, column ${column}.` :
                    `${count} cells differ, the first at row ${row}, column ${column}.`,
      `${count}칸이 다릅니다. 첫 칸은 ${row}행 ${column}열입니다.`);
}
