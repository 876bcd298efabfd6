// The pieces that several views are made of.

import {currentPlace, rememberPlace} from './address.js';
import {h} from './dom.js';
import {countsText, figure, language, pointsText, say, toneOf, verdictText} from './words.js';

/**
 * Nothing if there is no content.
 * @param {string} title
 * @param {Content[]} content
 */
export function card(title, ...content) {
  return content.flat().some(Boolean) && h('section', {class: 'card'}, h('h2', {}, title), content);
}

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
 * A column whose title starts with ">" holds numbers, and one with "~" is left out on a phone.
 * @param {string[]} columns
 * @param {Content[][]} rows
 */
export function table(columns, rows) {
  const marks = columns.map((title) => title.match(/^[>~]*/)?.[0] ?? '');
  const classes = marks.map(
      (mark) => `${mark.includes('>') ? 'number' : ''} ${mark.includes('~') ? 'wide' : ''}`);
  return h(
      'table', {},
      h('thead', {},
        h('tr', {},
          columns.map(
              (title, i) =>
                  h('th', {class: classes[i], scope: 'col'}, title.slice(marks[i].length))))),
      h('tbody', {},
        rows.map(
            (cells) => h('tr', {}, cells.map((cell, i) => h('td', {class: classes[i]}, cell))))));
}

/**
 * A bar in which each part has its share.
 * @param {[tone: string, amount: number][]} parts
 * @param {string} label
 */
export function shareBar(parts, label) {
  return h(
      'div', {class: 'bar', role: 'img', 'aria-label': label, title: label},
      parts.map(([tone, amount]) => {
        const part = h('span', {class: tone});
        part.style.flexGrow = String(amount);
        return amount > 0 && part;
      }));
}

/** @param {Batch} batch */
export function verdictBar({verdictCounts = []}) {
  return shareBar(
      verdictCounts.map(({verdict, count}) => [toneOf(verdict), count]),
      verdictCounts.map(({verdict, count}) => `${verdictText(verdict)}: ${figure(count)}`)
          .join(', '));
}

/**
 * @param {string} text
 * @param {HTMLElement} shown Where the text is on the page.
 */
function copyButton(text, shown) {
  const button =
      h('button', {type: 'button', class: 'copy', 'aria-live': 'polite'}, say('Copy', '복사'));
  button.onclick = async () => {
    // A page that came over plain HTTP has no clipboard, so there the user finishes the job.
    const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
    if (!copied) getSelection()?.selectAllChildren(shown);
    button.textContent =
        copied ? say('Copied', '복사됨') : say('Selected: now copy it', '선택됨: 복사하세요');
    setTimeout(() => button.textContent = say('Copy', '복사'), 3000);
  };
  return button;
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
  const shown = h('pre', {tabindex: 0}, text);
  return h(
      'div', {class: 'listing'},
      h('div', {class: 'row'}, h('h3', {}, title), copy && copyButton(text, shown)),
      h('div', {class: 'text'},
        lines && h('pre', {'aria-hidden': 'true'}, lines.map((line, i) => i + 1).join('\n')),
        shown));
}

/**
 * @param {string} name
 * @param {BlobPart[]} pieces
 */
export function saveFile(name, pieces) {
  const href = URL.createObjectURL(new Blob(pieces, {type: 'application/octet-stream'}));
  h('a', {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * A button for each file, which fetches its pieces and saves them.
 * @param {{id: string, words: string, name: string, fetch: () => Promise<BlobPart[]>}[]} files
 */
export function downloads(files) {
  const refusal = h('p', {class: 'wrong', role: 'alert'});
  const buttons = files.map(({id, words, name, fetch}) => {
    const button = h('button', {id: `download-${id}`, type: 'button'}, words);
    button.onclick = async () => {
      [button.ariaBusy, refusal.textContent] = ['true', ''];
      try {
        saveFile(name, await fetch());
      } catch (error) {
        refusal.textContent = error instanceof Error ? error.message : '';
      }
      button.ariaBusy = 'false';
    };
    return button;
  });
  const label = say('Download', '내려받기');
  return buttons.length > 0 &&
      h('div', {class: 'downloads'},
        h('div', {class: 'row', role: 'group', 'aria-label': label},
          h('span', {class: 'quiet'}, label), buttons),
        refusal);
}

/**
 * A box whose text is kept in the address under `name`.
 * @param {string} name
 * @param {string} label
 * @param {() => unknown} onChange
 * @param {Record<string, undefined>} resets What else leaves the address on a change.
 */
export function searchBox(name, label, onChange, resets = {}) {
  const box = h('input', {
    type: 'search',
    id: name,
    placeholder: label,
    'aria-label': label,
    maxlength: 128,
    value: currentPlace()[name]
  });
  let timer = 0;
  box.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (!box.isConnected) return;
      rememberPlace({[name]: box.value || undefined, ...resets});
      onChange();
    }, 150);
  };
  return box;
}

/**
 * The same for a choice. The first one's value is empty.
 * @param {string} name
 * @param {string} label
 * @param {[value: string, words: string][]} choices
 * @param {() => unknown} onChange
 * @param {Record<string, undefined>} resets
 */
export function choiceBox(name, label, choices, onChange, resets = {}) {
  const box =
      h('select', {id: name, 'aria-label': label},
        choices.map(
            ([value, words]) =>
                h('option', {value, selected: value === currentPlace()[name]}, words)));
  box.onchange = () => {
    rememberPlace({[name]: box.value || undefined, ...resets});
    onChange();
  };
  return box;
}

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

/** @param {Diagnosis|undefined} diagnosis */
export function diagnosisCard({setup, together, mistakes} = {}) {
  const found = setup ? [setup] : together ?? mistakes;
  if (!found) return null;
  const [which, korean] = together ? ['these two mistakes', '이 두 실수를 함께'] :
      found.length > 1             ? ['any of these mistakes', '이 실수들 중 하나를'] :
                                     ['this mistake', '이 실수를'];
  const preface = setup ?
      say('Put this right before anything else.', '무엇보다 먼저 이것을 고치세요.') :
      say(`A program with ${which} would have given the same answers.`,
          `${korean} 한 프로그램은 제출한 프로그램과 똑같은 답을 냅니다.`);
  return card(
      say('The likely mistake', '의심되는 실수'), h('p', {class: 'quiet'}, preface),
      found.map(mistakeNote));
}
