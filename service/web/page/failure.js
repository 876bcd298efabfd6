// What is shown in place of a view that cannot be.

import {CallError, hasCode, hasStudentLink, isDenial, isRetryable, messageOf, setStaffToken, staffToken} from './api.js';
import {create, h} from './dom.js';
import {draftsOfLink} from './draft.js';
import {card, heading, listing} from './parts.js';
import {say} from './words.js';

/**
 * @param {unknown} error Why the last token, if there was one, was refused.
 * @param {() => void} retry
 */
function signInForm(error, retry) {
  const token = create('input', {
    id: 'token',
    type: 'password',
    autocomplete: 'current-password',
    required: true,
    'aria-label': say('Token', '토큰'),
    placeholder: say('Token', '토큰')
  });
  const refusal = staffToken() &&
      (hasCode(error, 'unauthenticated') ?
           say('That token is not known.', '알 수 없는 토큰입니다.') :
           say('That token is not one of the staff’s.', '담당자용 토큰이 아닙니다.'));
  setStaffToken('');
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    setStaffToken(token.value.trim());
    retry();
  };
  return h(
      'form', {class: 'card message', onsubmit}, heading(say('Sign in', '로그인')),
      h('p', {class: 'quiet'},
        say('Staff give their token from the server’s tokens file. Students open the link that they were sent.',
            '담당자는 서버의 토큰 파일에 있는 토큰을 입력하세요. 학생은 받은 링크를 여세요.')),
      h('div', {class: 'row'}, token, h('button', {class: 'primary'}, say('Sign in', '로그인'))),
      h('p', {class: 'wrong', role: 'alert'}, refusal));
}

/** @param {unknown} error */
function wordsFor(error) {
  if (isDenial(error)) {
    return [
      say('This link does not work', '사용할 수 없는 링크입니다'),
      say('It has been revoked, or a part of it is missing. Ask the course staff for a new one.',
          '취소되었거나 일부가 빠진 링크입니다. 담당자에게 새 링크를 요청하세요.')
    ];
  }
  if (hasCode(error, 'not_found')) return [say('Not found', '찾을 수 없습니다'), messageOf(error)];
  return [
    say('This could not be loaded', '불러오지 못했습니다'),
    isRetryable(error) ? `${say('Trying again…', '다시 시도하는 중…')} (${messageOf(error)})` :
                         messageOf(error)
  ];
}

/**
 * @param {unknown} error
 * @param {() => void} retry
 */
export function failureOf(error, retry) {
  if (!(error instanceof CallError)) reportError(error);
  if (isDenial(error) && !hasStudentLink()) return signInForm(error, retry);
  const [title, why] = wordsFor(error);
  return [
    h('section', {class: 'card message', role: 'alert'}, heading(title), h('p', {}, why)),
    card(
        say('What you typed is kept', '입력한 내용은 보관되어 있습니다'),
        draftsOfLink().map(({assignmentId, text}) => listing(assignmentId, text, {copy: true})))
  ];
}
