// The form in which a student hands in a program: the editor's text, or else files.

import {CallError, messageOf} from './api.js';
import {textOf} from './bytes.js';
import {create, h, render} from './dom.js';
import {Editor} from './editor.js';
import {droppedFiles, readUpload} from './files.js';
import {sendProgram} from './send.js';
import {figure, say} from './words.js';

export class HandInForm {
  element = create('section', {class: 'card'});
  onHandedIn = () => {};

  #link;
  /** @type {File[]} */
  #files = [];
  /** Files stand in for the editor's text, which is kept behind them. */
  #showsFiles = false;
  #isSending = false;
  #refusal = '';
  #remark = '';
  #picker = create('input', {id: 'files', type: 'file', multiple: true, hidden: true});

  /** @param {GetLinkResponse} link */
  constructor(link) {
    this.#link = link;
    this.editor = new Editor(link);
    this.#picker.onchange = () => {
      this.#addFiles([...this.#picker.files ?? []]);
      this.#picker.value = '';
    };
    for (const control of [this.editor.source, this.editor.language])
      control.addEventListener('input', () => this.#setFiles([]));
    this.#draw();
  }

  /** @param {GetLinkResponse} link */
  update(link) {
    this.#link = link;
    this.editor.offerLanguages(link);
  }

  #draw() {
    const {source, language, hasDraft} = this.editor;
    source.hidden = language.hidden = this.#showsFiles;
    /** @param {File} file */
    const chip = (file) =>
        h('button', {
          key: file.name,
          class: 'chip',
          'aria-label': say(`Remove ${file.name}`, `${file.name} 지우기`),
          onclick: () => this.#setFiles(this.#files.filter((other) => other !== file))
        },
          h('code', {}, file.name), '×');
    render(
        this.element, h('h2', {}, say('Your program', '내 프로그램')), source,
        h('p', {class: 'files'}, this.#files.map(chip),
          this.#showsFiles && hasDraft &&
              h('button', {id: 'typed', onclick: () => this.#setFiles([])},
                say('Back to what you typed', '입력하던 프로그램으로 돌아가기'))),
        h('div', {class: 'row'}, language,
          h('button', {id: 'choose', onclick: () => this.#picker.click()},
            this.#files.length > 0 ? say('Add files', '파일 추가') :
                                     say('Choose files', '파일 선택')),
          this.#picker,
          h('button', {
            id: 'hand-in',
            class: 'primary',
            'aria-busy': String(this.#isSending),
            onclick: () => this.#handIn()
          },
            say('Hand in', '제출'))),
        h('p', {id: 'refusal', class: 'wrong', role: 'alert'}, this.#refusal),
        h('p', {id: 'remark', class: 'quiet', role: 'status'}, this.#remark));
  }

  /** @param {File[]} files */
  #setFiles(files, showsFiles = files.length > 0) {
    [this.#files, this.#showsFiles, this.#refusal] = [files, showsFiles, ''];
    if (!this.#isSending) this.#remark = '';
    this.#draw();
  }

  /** @param {File[]} files Each replaces only one of the same name. */
  #addFiles(files) {
    this.#setFiles(
        [...new Map([...this.#files, ...files].map((file) => [file.name, file])).values()]);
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
        if (type !== 'drop') return;
        try {
          this.#addFiles(droppedFiles(event));
        } catch (error) {
          this.#refusal = messageOf(error);
          this.#draw();
        }
        this.element.scrollIntoView({block: 'nearest'});
      }, {signal});
    }
  }

  /**
   * The program as a request takes it. It throws the reason if there is none.
   * @param {import('./api.js').CallOptions} [options]
   */
  async readFiles(options) {
    const files = this.#showsFiles ? this.#files : [await this.editor.asFile(options)];
    if (files.length === 0)
      throw new Error(say('Choose its files first.', '먼저 파일을 선택하세요.'));
    const {maxBytes = 0} = this.#link;
    if (files.reduce((sum, {size}) => sum + size, 0) > maxBytes) {
      const limit = `${figure(maxBytes / 1e6)} MB`;
      throw new CallError(
          'invalid_argument',
          say(`that is over ${limit}; give only the source code`,
              `${limit}를 넘습니다. 소스 코드만 내세요`));
    }
    return Promise.all(files.map(readUpload));
  }

  async #handIn() {
    const [files, showsFiles] = [this.#files, this.#showsFiles];
    /** @type {FileMessage[]} */
    let sent = [];
    if (!await this.send(async (options) => sent = await this.readFiles(options))) return;
    if (!showsFiles) this.editor.noteHandedIn(textOf(sent[0].content));
    if (this.#showsFiles ? files !== this.#files : this.editor.hasDraft) {
      this.#refusal =
          say('What you changed after pressing is not handed in. Press Hand in again for that.',
              '제출을 누른 뒤에 바꾼 내용은 제출되지 않았습니다. 내려면 제출을 다시 누르세요.');
    } else if (this.#showsFiles) {
      // The browser cannot read a file again once it has been edited. And no text may come back
      // from behind the files by itself, for a second click to hand in.
      this.editor.clearUnlessDraft();
      [this.#files, this.#showsFiles] = [[], this.editor.hasDraft];
    }
    this.#draw();
  }

  /**
   * Resolves to whether the server has them.
   * @param {Parameters<typeof sendProgram>[1]} readFiles
   */
  async send(readFiles) {
    if (this.#isSending) return false;
    /** @param {string} remark */
    const show = (remark) => {
      this.#remark = remark;
      this.#draw();
    };
    [this.#isSending, this.#refusal] = [true, ''];
    show('');
    let remark = '';
    try {
      if (await sendProgram(this.#link.assignmentId, readFiles, show)) {
        remark =
            say('This is your latest version already, so it is stored once.',
                '가장 최근 제출과 같은 내용이므로 한 번만 접수되었습니다.');
      }
      this.onHandedIn();
      return true;
    } catch (error) {
      this.#refusal = messageOf(error);
      this.element.scrollIntoView({block: 'nearest'});
      return false;
    } finally {
      this.#isSending = false;
      show(remark);
    }
  }
}
