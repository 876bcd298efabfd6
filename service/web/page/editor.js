// Where a student types or pastes a program, and says which language it is in.

import {callServer} from './api.js';
import {create, h, render} from './dom.js';
import {followOtherTabs, loadDraft, loadLastOfTab, saveDraft} from './draft.js';
import {say} from './words.js';

/**
 * @param {string} id
 * @param {number} rows
 * @param {string} prompt
 */
const codeBox = (id, rows, prompt) => create('textarea', {
  id,
  rows,
  placeholder: prompt,
  'aria-label': prompt,
  spellcheck: 'false',
  autocapitalize: 'off',
  autocomplete: 'off',
  wrap: 'off'
});

export class Editor {
  source = codeBox(
      'source', 8,
      say('Paste your program here, or drop its files',
          '프로그램을 붙여 넣거나 파일을 끌어다 놓으세요'));
  ownInput = codeBox('own-input', 3, say('An input of your own', '직접 만든 입력'));
  language = create('select', {id: 'language', 'aria-label': say('Language', '언어')});

  #link;
  #isChosen = false;
  /** The text that the language was last chosen or guessed for. */
  #settledText = '';
  /** What the server made of the last text that it saw. */
  #guess = '';
  /** The server has this, so it is no draft. */
  #handedInText = '';
  #timer = 0;

  /** @param {GetLinkResponse} link */
  constructor(link) {
    this.#link = link;
    this.offerLanguages(link);
    this.source.onbeforeinput = () => {
      const {selectionStart, selectionEnd, value} = this.source;
      if (selectionEnd - selectionStart >= value.length / 2) this.#guess = '';
    };
    this.source.oninput = () => {
      this.#save();
      this.#guessSoon();
    };
    this.ownInput.oninput = () => this.#save();
    this.language.onchange = () => this.choose(this.language.value);
    followOtherTabs(link, (draft) => this.#load(draft));
    this.#load(loadDraft(link) ?? loadLastOfTab(link));
    if (this.source.value && !this.language.value) this.#guessSoon();
  }

  /** @param {GetLinkResponse} link */
  offerLanguages({languages = []}) {
    render(
        this.language, h('option', {value: ''}, say('Language…', '언어 선택…')),
        languages.map(({title, suffixes: [value]}) => h('option', {key: value, value}, title)));
  }

  /** @param {string} suffix */
  choose(suffix) {
    this.#select(suffix);
    [this.#isChosen, this.#settledText] = [suffix !== '', this.source.value];
    this.#save();
  }

  /** @param {import('./draft.js').Draft|undefined} draft */
  #load(draft) {
    if (!draft) return;
    const {text, input, suffix, isChosen, guess, isHandedIn} = draft;
    if (input !== this.ownInput.value) this.ownInput.value = input;
    if (text !== this.source.value) this.source.value = text;
    this.#select(suffix);
    [this.#isChosen, this.#guess, this.#settledText] = [isChosen, guess, isChosen ? text : ''];
    if (isHandedIn) this.#handedInText = text;
  }

  #save() {
    const {value} = this.source;
    saveDraft(this.#link, {
      assignmentId: this.#link.assignmentId ?? '',
      text: value,
      input: this.ownInput.value,
      suffix: this.language.value,
      isChosen: this.#isChosen,
      guess: this.#guess,
      isHandedIn: value !== '' && value === this.#handedInText
    });
  }

  /** @param {string} suffix */
  #select(suffix) {
    this.language.value = suffix;
    this.language.selectedIndex = Math.max(0, this.language.selectedIndex);
  }

  #guessSoon() {
    clearTimeout(this.#timer);
    // If it fails, it is tried again before the program is sent.
    this.#timer = setTimeout(() => this.#guessLanguage().catch(() => {}), 300);
  }

  /**
   * The student's choice holds until the text becomes one that cannot be in that language.
   * @param {import('./api.js').CallOptions} [options]
   */
  async #guessLanguage(options) {
    const text = this.source.value;
    const {suffixes = []} = await callServer(
        'GuessLanguage', {
          assignmentId: this.#link.assignmentId,
          text: text.slice(0, 1 << 16).replace(/\p{Surrogate}/gu, '')
        },
        options);
    if (text !== this.source.value) return;
    const holds = text === this.#settledText || suffixes.length === 0 ||
        suffixes.includes(this.language.value) || String(suffixes) === this.#guess;
    this.#isChosen &&= holds;
    [this.#guess, this.#settledText] = [String(suffixes), text];
    if (!this.#isChosen) this.#select(suffixes[0] ?? '');
    this.#save();
  }

  /**
   * @param {import('./api.js').CallOptions} [options]
   */
  async asFile(options) {
    if (this.source.value.trim() === '') {
      throw new Error(
          say('Paste a program or choose its files first.',
              '먼저 프로그램을 붙여 넣거나 파일을 선택하세요.'));
    }
    while (this.source.value !== this.#settledText) await this.#guessLanguage(options);
    if (!this.language.value) throw new Error(say('Choose its language.', '언어를 선택하세요.'));
    return new File([this.source.value], `Main${this.language.value}`);
  }

  /** @param {string} text */
  noteHandedIn(text) {
    this.#handedInText = text;
    this.#save();
  }

  /** It never takes away what the server lacks. */
  clearUnlessDraft() {
    if (this.hasDraft) return;
    this.source.value = '';
    this.#save();
  }

  get hasDraft() {
    return this.source.value.trim() !== '' && this.source.value !== this.#handedInText;
  }
}
