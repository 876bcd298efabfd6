// The user's files, as a request takes them.

import {CallError, callServer} from './api.js';
import {h} from './dom.js';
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
 * A place to drop one file on, or to press and choose it.
 * @param {string} id
 * @param {string} words
 * @param {(file: File, zone: HTMLElement) => unknown} take
 */
export function dropZone(id, words, take) {
  const picker = h('input', {id: `${id}-file`, type: 'file', hidden: true});
  const zone =
      h('button', {id, type: 'button', class: 'drop', onclick: () => picker.click()}, words);
  picker.onchange = () => {
    if (picker.files?.[0]) take(picker.files[0], zone);
    picker.value = '';
  };
  zone.ondragover = (event) => event.preventDefault();
  zone.ondrop = (event) => {
    event.preventDefault();
    if (event.dataTransfer?.files[0]) take(event.dataTransfer.files[0], zone);
  };
  return [zone, picker];
}
