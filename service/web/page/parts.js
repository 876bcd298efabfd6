// The pieces that several views are made of.

import {h, itemsOf} from './dom.js';
import {countsText, figure, language, pointsText, say, toneOf, verdictText} from './words.js';

/**
 * Nothing if there is no content.
 * @param {string} title
 * @param {Content[]} content
 */
export function card(title, ...content) {
  return itemsOf(content).length > 0 &&
      h('section', {key: title, class: 'card'}, h('h2', {}, title), content);
}

/**
 * The card that a view's filters and pages act on.
 * @param {string} title
 * @param {Content[]} content
 */
export const listCard = (title, ...content) =>
    h('section', {id: 'list', class: 'card', tabindex: -1}, h('h2', {}, title), content);

/**
 * A long list, in a box that the keyboard can scroll too.
 * @param {string} id
 * @param {Content[]} content
 */
export const scroller = (id, ...content) => h('div', {id, class: 'scrolls', tabindex: 0}, content);

/**
 * @param {string} title
 * @param {Content[]} facts
 */
export function heading(title, ...facts) {
  return h(
      'div', {class: 'heading'}, h('h1', {tabindex: -1}, title),
      h('p', {class: 'facts'}, facts.map((fact) => fact && h('span', {}, fact))));
}

/** @param {Content[]} content */
export const emptyNote = (...content) => h('p', {class: 'empty'}, content);

/** @param {string} verdict */
export const verdictBadge = (verdict) =>
    h('span', {class: `badge ${toneOf(verdict)}`}, verdictText(verdict));

/**
 * A row is known by its link, so that it stays the same element when others come before it.
 * @param {Content[]} cells
 */
function keyOfRow(cells) {
  const link = /** @type {Sketch[]} */ (itemsOf(cells)).find(({tag}) => tag === 'a');
  return link?.attributes.key ?? link?.attributes.href;
}

/**
 * A column whose title starts with ">" holds numbers, and one with "~" is left out on a phone.
 * @param {string[]} columns
 * @param {Content[][]} rows
 * @param {Content[]} headings For columns whose titles are more than text.
 */
export function table(columns, rows, headings = []) {
  const marks = columns.map((title) => title.match(/^[>~]*/)?.[0] ?? '');
  const classes = marks.map(
      (mark) => `${mark.includes('>') ? 'number' : ''} ${mark.includes('~') ? 'wide' : ''}`);
  return h(
      'table', {},
      h('thead', {},
        h('tr', {},
          columns.map(
              (title, i) =>
                  h('th', {class: classes[i], scope: 'col'},
                    headings[i] ?? title.slice(marks[i].length))))),
      h('tbody', {},
        rows.map(
            (cells) =>
                h('tr', {key: keyOfRow(cells)},
                  cells.map((cell, i) => h('td', {class: classes[i]}, cell))))));
}

/**
 * A bar in which each part has its share.
 * @param {[tone: string, amount: number][]} parts
 * @param {string} label
 */
export function shareBar(parts, label) {
  return h(
      'div', {class: 'bar', role: 'img', 'aria-label': label, title: label},
      parts.map(
          ([tone, amount]) =>
              amount > 0 && h('span', {class: tone, style: `flex-grow: ${amount}`})));
}

/** @param {Batch} batch */
export function verdictBar({verdictCounts = []}) {
  return shareBar(
      verdictCounts.map(({verdict, count}) => [toneOf(verdict), count]),
      verdictCounts.map(({verdict, count}) => `${verdictText(verdict)}: ${figure(count)}`)
          .join(', '));
}

/** @param {string} text That of the listing that the button is in. */
function copyButton(text) {
  /** @param {{target: HTMLElement}} event */
  const onclick = async ({target}) => {
    // A page that came over plain HTTP has no clipboard, so there the user finishes the job.
    const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
    const shown = target.closest('.listing')?.querySelector('pre[tabindex]');
    if (!copied && shown) getSelection()?.selectAllChildren(shown);
    const words = /** @type {Text} */ (target.firstChild);
    words.data =
        copied ? say('Copied', '복사됨') : say('Selected: now copy it', '선택됨: 복사하세요');
    setTimeout(() => words.data = say('Copy', '복사'), 3000);
  };
  return h(
      'button', {type: 'button', class: 'copy', 'aria-live': 'polite', onclick},
      say('Copy', '복사'));
}

/**
 * Text just as it is, under a title. Nothing if it is empty.
 * @param {string} title
 * @param {string|undefined} text
 * @param {{copy?: boolean, numbered?: boolean}} options
 */
export function listing(title, text, {copy, numbered} = {}) {
  if (!text) return null;
  const lines = numbered && text.replace(/\n$/, '').split('\n');
  return h(
      'div', {class: 'listing'},
      h('div', {class: 'row'}, h('h3', {}, title), copy && copyButton(text)),
      h('div', {class: 'text'},
        lines && h('pre', {'aria-hidden': 'true'}, lines.map((line, i) => i + 1).join('\n')),
        h('pre', {tabindex: 0}, text)));
}

/**
 * The lines of a source file round one that is marked.
 * @param {Code} code
 */
export function sourceAt({file, text, line}) {
  const AROUND = 7;
  const lines = text.replace(/\n$/, '').split('\n');
  const first = Math.max(0, Math.min(line - 1 - AROUND, lines.length - 2 * AROUND - 1));
  const shown = lines.slice(first, first + 2 * AROUND + 1);
  return h(
      'div', {class: 'listing code'}, h('h3', {}, `${file}:${line}`),
      h('div', {class: 'text'},
        h('pre', {'aria-hidden': 'true'}, shown.map((each, i) => first + i + 1).join('\n')),
        h('pre', {tabindex: 0},
          shown.map((each, i) => [first + i + 1 === line ? h('mark', {}, each) : each, '\n']))));
}

/**
 * But for the server's own.
 * @param {Batch} batch
 */
export const labelsOf = ({labels = {}}) =>
    Object.entries(labels)
        .filter(([key]) => !key.startsWith('blizzard.'))
        .sort()
        .map(([key, value]) => h('code', {}, `${key}=${value}`));

/** @param {GroupPoints[]|undefined} groups */
export function groupsTable(groups) {
  return groups &&
      table([say('Group', '그룹'), `>${say('Points', '점수')}`, say('Tests', '테스트')],
            groups.map(
                (group) => [
                    [
                      group.name,
                      group.scoring === 'SCORING_ALL' &&
                          h('small', {}, say('all or nothing', '모두 맞아야 득점'))
                    ],
                    h('strong', {class: group.failures || group.lacks ? 'wrong' : 'good'},
                      pointsText(group)),
                    countsText(group),
  ]));
}

/**
 * What is wrong, and below it what to do.
 * @param {Mistake} known
 */
export function mistakeNote({name, advice, wordings}) {
  const {mistake, fix} = wordings?.[language] ?? wordings?.en ?? {mistake: advice};
  return h(
      'div', {class: 'mistake'}, h('p', {}, h('code', {}, name), ' ', mistake),
      fix && h('p', {class: 'fix'}, h('strong', {}, say('Fix', '고치는 법')), ' ', fix));
}
