// The form in which a student pastes or drops a program.

import {CallError, callServer, isRetryable} from './api.js';
import {h, refill} from './dom.js';
import {readUpload} from './files.js';
import {card} from './parts.js';
import {say} from './words.js';

const MAX_SUBMITTED_BYTES = 4_000_000;
const RETRY_MS = 60_000;

/**
 * Only a first choice for the student, who sees it and can change it.
 * @type {[suffix: string, sign: RegExp][]}
 */
const LANGUAGE_SIGNS = [
  ['.cpp', /#\s*include\s*<(\w+|bits\/.*)>|\bstd::/],
  ['.c', /#\s*include/],
  ['.java', /\bvoid\s+main\s*\(/],
  ['.kt', /\bfun\s+main\s*\(/],
  ['.rs', /\bfn\s+main\s*\(/],
  ['.go', /^package\s+main/m],
  ['.js', /\brequire\s*\(|\bconsole\.log\b/],
  ['.py', /\bprint\s*\(|\bsys\.std/],
];

/** @param {unknown} error */
function refusalText(error) {
  const why = error instanceof Error ? error.message : String(error);
  if (error instanceof CallError && !isRetryable(error) && error.code !== 'invalid_argument') {
    return `${say('Nothing was handed in.', '제출되지 않았습니다.')} (${why})`;
  }
  return isRetryable(error) ?
      say(`It may not have arrived. Wait a moment and press Hand in again; it will count once. (${
              why})`,
          `제출되지 않았을 수 있습니다. 잠시 뒤에 다시 누르세요. 한 번만 접수됩니다. (${why})`) :
      say(`Nothing was handed in. Give the source files of one program, and no archive. (${why})`,
          `제출되지 않았습니다. 프로그램 하나의 소스 파일만, 압축하지 않고 내세요. (${why})`);
}

export class HandInForm {
  /** @param {GetLinkResponse} link */
  constructor({assignmentId, student, languages = []}) {
    this.assignmentId = assignmentId;
    /** Where the tab keeps the pasted text through a reload. */
    this.draftKey = JSON.stringify([assignmentId, student]);
    /** @type {File[]} */
    this.files = [];
    this.chosenByHand = false;
    /** @type {(submission: Submission) => void} */
    this.onHandedIn = () => {};

    const prompt =
        say('Paste your program here, or drop its files',
            '프로그램을 붙여 넣거나 파일을 끌어다 놓으세요');
    this.source = h('textarea', {
      id: 'source',
      rows: 8,
      placeholder: prompt,
      'aria-label': prompt,
      spellcheck: 'false',
      autocapitalize: 'off',
      autocomplete: 'off',
      wrap: 'off'
    });
    this.source.oninput = () => this.takeText();
    const ownPrompt = say('An input of your own', '직접 만든 입력');
    /** For a trial. It is kept here, so that it lasts as the program does. */
    this.ownInput = h('textarea', {
      id: 'own-input',
      rows: 3,
      placeholder: ownPrompt,
      'aria-label': ownPrompt,
      spellcheck: 'false',
      wrap: 'off'
    });
    this.language =
        h('select', {id: 'language', 'aria-label': say('Language', '언어')},
          h('option', {value: ''}, say('Language…', '언어 선택…')),
          languages.map(({title, suffixes}) => h('option', {value: suffixes[0]}, title)));
    this.language.onchange = () => this.chosenByHand = this.language.value !== '';
    const picker = h('input', {id: 'files', type: 'file', multiple: true, hidden: true});
    picker.onchange = () => {
      this.takeFiles([...picker.files ?? []]);
      picker.value = '';
    };
    this.fileList = h('p', {class: 'files'});
    this.message = h('p', {id: 'refusal', class: 'wrong', role: 'alert'});
    this.remark = h('p', {id: 'remark', class: 'quiet', role: 'status'});
    this.button =
        h('button', {id: 'hand-in', type: 'button', class: 'primary', onclick: () => this.handIn()},
          say('Hand in', '제출'));
    this.element = card(
        say('Your program', '내 프로그램'), this.source, this.fileList,
        h('div', {class: 'row'}, this.language,
          h('button', {id: 'choose', type: 'button', onclick: () => picker.click()},
            say('Choose files', '파일 선택')),
          picker, this.button),
        this.message, this.remark);
    this.source.value = sessionStorage.getItem(this.draftKey) ?? '';
    this.takeText();
  }

  takeText() {
    const LONGEST_DRAFT = 500_000;
    sessionStorage.setItem(
        this.draftKey, this.source.value.length < LONGEST_DRAFT ? this.source.value : '');
    if (this.chosenByHand) return;
    this.language.value =
        LANGUAGE_SIGNS.find(([, sign]) => sign.test(this.source.value))?.[0] ?? '';
    this.language.selectedIndex = Math.max(0, this.language.selectedIndex);
  }

  /** @param {File[]} files They stand in for the pasted text, unless there are none. */
  takeFiles(files) {
    [this.files, this.message.textContent] = [files, ''];
    this.source.hidden = this.language.hidden = files.length > 0;
    refill(this.fileList, files.length > 0 && [
      files.map(({name}) => h('code', {}, name)),
      h('button', {type: 'button', onclick: () => this.takeFiles([])}, say('Remove', '지우기')),
    ]);
  }

  /**
   * A drop anywhere on the page counts, since one that missed would open the file in its place.
   * @param {AbortSignal} signal
   */
  acceptDrops(signal) {
    for (const type of /** @type {const} */ (['dragover', 'drop'])) {
      addEventListener(type, (event) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        if (type === 'drop') this.takeFiles([...event.dataTransfer.files]);
      }, {signal});
    }
  }

  /** Empty if there is none. */
  fault() {
    if (this.files.length === 0 && this.source.value.trim() === '') {
      return say(
          'Paste a program or choose its files first.',
          '먼저 프로그램을 붙여 넣거나 파일을 선택하세요.');
    }
    if (this.files.length === 0 && this.language.value === '')
      return say('Choose its language.', '언어를 선택하세요.');
    const bytes = this.uploads().reduce((sum, {size}) => sum + size, 0);
    return bytes > MAX_SUBMITTED_BYTES ? say('That is over 4 MB. Hand in only the source code.',
                                             '4 MB를 넘습니다. 소스 코드만 제출하세요.') :
                                         '';
  }

  uploads() {
    return this.files.length > 0 ? this.files :
                                   [new File([this.source.value], `Main${this.language.value}`)];
  }

  /**
   * Tries again for a while if the server is busy or away. It compares the files with the latest
   * hand-in, from whichever device. So a repeat counts once, even after a reload.
   * @param {FileMessage[]} files
   */
  async send(files) {
    for (const end = performance.now() + RETRY_MS;;) {
      try {
        return await callServer(
            'CreateSubmission', {assignmentId: this.assignmentId, files, unlessUnchanged: true});
      } catch (error) {
        if (!isRetryable(error) || performance.now() > end) throw error;
      } finally {
        this.remark.textContent = '';
      }
      this.remark.textContent =
          say('It is not handed in yet. Trying again; keep this page open…',
              '아직 제출되지 않았습니다. 다시 시도하는 중이니 페이지를 닫지 마세요…');
      await new Promise((resolve) => setTimeout(resolve, 500 + 1000 * Math.random()));
    }
  }

  async handIn() {
    if (this.button.ariaBusy === 'true') return;
    this.message.textContent = this.fault();
    if (this.message.textContent) return;
    this.remark.textContent = '';
    this.button.ariaBusy = 'true';
    try {
      const files = await Promise.all(this.uploads().map(readUpload));
      const {submission, unchanged} = await this.send(files);
      if (unchanged) {
        this.remark.textContent =
            say('This is your latest version already, so it is stored once.',
                '가장 최근 제출과 같은 내용이므로 한 번만 접수되었습니다.');
      }
      // The browser cannot read a file again once it has been edited. And text that was pasted
      // earlier must not come back from behind it, for a second click to hand in.
      if (this.files.length > 0) {
        this.source.value = '';
        this.takeText();
        this.takeFiles([]);
      }
      this.onHandedIn(submission);
    } catch (error) {
      this.message.textContent = refusalText(error);
    } finally {
      this.button.ariaBusy = 'false';
    }
  }
}
