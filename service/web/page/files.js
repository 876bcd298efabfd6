// Files that the user gives, as a request takes them, and files that they download.

import {Actions, control} from './actions.js';
import {CallError, callServer} from './api.js';
import {create, h} from './dom.js';
import {say} from './words.js';

const PIECE_BYTES = 2_000_000;

/**
 * @param {Blob} blob
 * @param {string} name
 * @return {Promise<string>}
 */
function base64Of(blob, name) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(',').at(-1) ?? '');
    reader.onerror = () => reject(new CallError(
        'invalid_argument',
        say(`${name} cannot be read; choose it again`,
            `${name} 파일을 읽을 수 없습니다. 다시 선택하세요`)));
    reader.readAsDataURL(blob);
  });
}

/**
 * @param {File} file
 * @return {Promise<FileMessage>}
 */
export const readUpload = async (file) =>
    ({name: file.name, content: await base64Of(file, file.name)});

/**
 * The same for a file of the staff's. One that would not fit a request is uploaded first.
 * @param {File} file
 * @return {Promise<FileMessage>}
 */
export async function sendFile(file) {
  if (file.size <= 1.5 * PIECE_BYTES) return readUpload(file);
  if (!isSecureContext) {
    throw new Error(
        say('A browser can send a file of over 3 MB only over HTTPS. Use the command line.',
            '3 MB가 넘는 파일은 HTTPS에서만 보낼 수 있습니다. 명령줄을 사용하세요.'));
  }
  const hash = new Uint8Array(await crypto.subtle.digest('SHA-256', await file.arrayBuffer()));
  const digest = [...hash].map((byte) => byte.toString(16).padStart(2, '0')).join('');
  for (let stored = 0; stored < file.size;) {
    const data = await base64Of(file.slice(stored, stored + PIECE_BYTES), file.name);
    const reply =
        await callServer('UploadFile', {digest, size: `${file.size}`, offset: `${stored}`, data});
    stored = Number(reply.storedSize ?? 0);
  }
  return {name: file.name, digest};
}

/**
 * It throws if one is a folder, which a browser gives as a file that cannot be read.
 * @param {DragEvent} event
 */
export function droppedFiles({dataTransfer}) {
  const folder = [...dataTransfer?.items ?? []]
                     .map((item) => item.webkitGetAsEntry())
                     .find((entry) => entry?.isDirectory);
  if (!folder) return [...dataTransfer?.files ?? []];
  throw new Error(
      say(`${folder.name} is a folder. Drop the files that are in it, or a zip of it.`,
          `${folder.name}은(는) 폴더입니다. 안에 든 파일이나, 폴더를 압축한 zip을 놓으세요.`));
}

/**
 * A place to drop one file on, or to press and choose it.
 * @param {Actions} actions
 * @param {string} id
 * @param {string} words
 * @param {(file: File) => Promise<Content>} take
 */
export function dropZone(actions, id, words, take) {
  /** @param {() => File[]} given */
  const run = (given) => actions.run(async () => {
    const files = given();
    if (files.length > 1)
      throw new Error(say('Drop one file at a time.', '파일은 한 번에 하나만 놓으세요.'));
    return files[0] && take(files[0]);
  }, control(id));
  /** @param {DragEvent} event */
  const ondrop = (event) => {
    event.preventDefault();
    run(() => droppedFiles(event));
  };
  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({target}) => {
    run(() => [...target.files ?? []]);
    target.value = '';
  };
  return [
    h('button', {
      id,
      type: 'button',
      class: 'drop',
      onclick: () => control(`${id}-file`).click(),
      ondragover: (event) => event.preventDefault(),
      ondrop
    },
      words),
    h('input', {id: `${id}-file`, type: 'file', hidden: true, onchange})
  ];
}

/**
 * @param {string} name
 * @param {BlobPart[]} pieces
 */
export function saveFile(name, pieces) {
  const href = URL.createObjectURL(new Blob(pieces, {type: 'application/octet-stream'}));
  create('a', {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * A button for each file, which fetches its pieces and saves them.
 * @param {View} view
 * @param {{id: string, words: string, name: string, fetch: () => Promise<BlobPart[]>}[]} files
 */
export function downloads(view, files) {
  const actions = Actions.of(view, 'downloaded');
  const label = say('Download', '내려받기');
  return h(
      'div', {class: 'downloads'},
      h('div', {class: 'row', role: 'group', 'aria-label': label},
        h('span', {class: 'quiet'}, label),
        files.map(
            ({id, words, name, fetch}) => actions.button(
                `download-${id}`, words, async () => saveFile(name, await fetch())))),
      actions.report);
}
