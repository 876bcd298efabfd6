// Shows the view that the address names, or why it cannot.

import './style.css';
import './class.css';
import './course.css';
import './replay.css';

import {currentPlace} from './address.js';
import {CallError, hasStudentLink, isRetryable, isSaved, setStaffToken, staffToken} from './api.js';
import {batchView} from './batch.js';
import {caseView, savedReplayView} from './case.js';
import {classView} from './class.js';
import {courseView} from './course.js';
import {h, refill, svg} from './dom.js';
import {feedbackCards} from './feedback.js';
import {homeView} from './home.js';
import {heading} from './parts.js';
import {savedAddress} from './saved.js';
import {studentView} from './student.js';
import {personView, submissionView} from './submission.js';
import {switchTheme} from './theme.js';
import {showTrouble, View} from './view.js';
import {language, say} from './words.js';

const [topBar, viewArea] =
    ['top', 'view'].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));
let visit = new AbortController();
let lastView = '';

/** @param {View} view */
async function savedFeedbackView(view) {
  const reply = await view.call('GetFeedback', {});
  view.title =
      say(`Feedback for ${reply.feedback.student}`, `${reply.feedback.student} 님의 피드백`);
  return [
    heading(view.title, say('Wizard Shark and Blizzard', '마법사 상어와 블리자드')),
    feedbackCards(view, reply)
  ];
}

/**
 * @param {View} view
 * @return {Promise<Content>}
 */
function contentOf(view) {
  const own = currentPlace();
  const named = 'batch' in own || 'assignment' in own;
  const place = named ? own : {...Object.fromEntries(new URLSearchParams(savedAddress)), ...own};
  if ('replay' in place) return savedReplayView(view);
  if ('feedback' in place) return savedFeedbackView(view);
  if (hasStudentLink()) return studentView(view);
  if ('batch' in place)
    return 'case' in place ? caseView(view, place.batch, Number(place.case)) :
                             batchView(view, place.batch);
  if ('submission' in place) return submissionView(view, place.assignment ?? '', place.submission);
  if ('person' in place) return personView(view, place.assignment ?? '', place.person);
  if ('course' in place) return courseView(view);
  return 'assignment' in place ? classView(view, place.assignment) : homeView(view);
}

/** @param {string} code Why the last token, if there was one, was refused. */
function signInForm(code) {
  const token = h('input', {
    id: 'token',
    type: 'password',
    autocomplete: 'current-password',
    required: true,
    'aria-label': say('Token', '토큰'),
    placeholder: say('Token', '토큰')
  });
  const form = h(
      'form', {class: 'card message'}, heading(say('Sign in', '로그인')),
      h('p', {class: 'quiet'},
        say('Staff give their token from the server’s tokens file. Students open the link that they were sent.',
            '담당자는 서버의 토큰 파일에 있는 토큰을 입력하세요. 학생은 받은 링크를 여세요.')),
      h('div', {class: 'row'}, token, h('button', {class: 'primary'}, say('Sign in', '로그인'))),
      staffToken() &&
          h('p', {class: 'wrong', role: 'alert'},
            code === 'unauthenticated' ?
                say('That token is not known.', '알 수 없는 토큰입니다.') :
                say('That token is not one of the staff’s.', '담당자용 토큰이 아닙니다.')));
  setStaffToken('');
  form.onsubmit = (event) => {
    event.preventDefault();
    setStaffToken(token.value.trim());
    showView();
  };
  return form;
}

/** @param {unknown} error */
function failureOf(error) {
  if (!(error instanceof CallError)) reportError(error);
  const code = error instanceof CallError ? error.code : '';
  const refused = code === 'unauthenticated' || code === 'permission_denied';
  if (refused && !hasStudentLink()) return signInForm(code);
  const [title, why] = refused ?
      [
        say('This link does not work', '사용할 수 없는 링크입니다'),
        say('It has been revoked, or a part of it is missing. Ask the course staff for a new one.',
            '취소되었거나 일부가 빠진 링크입니다. 담당자에게 새 링크를 요청하세요.')
      ] :
      [
        code === 'not_found' ? say('Not found', '찾을 수 없습니다') :
                               say('This could not be loaded', '불러오지 못했습니다'),
        error instanceof Error && error.message
      ];
  return h(
      'section', {class: 'card message', role: 'alert'}, heading(title), h('p', {}, why),
      isRetryable(error) &&
          h('div', {class: 'row'},
            h('button', {id: 'retry', class: 'primary', onclick: showView},
              say('Try again', '다시 시도'))));
}

/** @param {[words: string, address: string][]} trail */
function showTopBar(trail) {
  const isStaff = !isSaved && !hasStudentLink();
  const signOut = () => {
    setStaffToken('');
    showView();
  };
  const brand = [
    svg('svg', {viewBox: '-1 -1 2 2', 'aria-hidden': 'true'}, svg('circle', {r: 1}),
        svg('path', {d: 'M-.55 .35Q-.35 -.45 .35 -.6Q.15 -.1 .45 .35z'})),
    'Blizzard Judge'
  ];
  refill(
      topBar,
      h('nav', {'aria-label': say('Where you are', '현재 위치')},
        isStaff ? h('a', {class: 'brand', href: '#'}, brand) : h('span', {class: 'brand'}, brand),
        trail.map(([words, href]) => h('a', {class: 'crumb', href}, words))),
      isStaff && staffToken() &&
          h('button', {id: 'sign-out', onclick: signOut}, say('Sign out', '로그아웃')),
      h('button', {id: 'theme', onclick: switchTheme}, say('Theme', '테마')));
}

/**
 * After a change of filter or page, the list is in sight from its start.
 * @param {View} view
 */
function listPosition({list}) {
  const top = list ? list.getBoundingClientRect().top : 0;
  return top >= 0 && top < innerHeight / 2 ? scrollY : scrollY + top - 12;
}

/** The last view stays until this one has its data, so that a quick change does not flicker. */
async function showView() {
  visit.abort();
  const own = visit = new AbortController();
  const {course, assignment, person, submission, batch, case: index} = currentPlace();
  const isSameView = lastView ===
      (lastView = JSON.stringify([course, assignment, person, submission, batch, index]));
  /** @param {Content} content */
  const show = (content) => {
    if (own.signal.aborted) return;
    const hadFocus =
        viewArea.contains(document.activeElement) || topBar.contains(document.activeElement);
    document.title = view.title ? `${view.title} · Blizzard Judge` : 'Blizzard Judge';
    showTopBar(view.trail);
    showTrouble('');
    refill(viewArea, content);
    viewArea.ariaBusy = 'false';
    scrollTo(0, history.state?.scroll ?? (isSameView ? listPosition(view) : 0));
    if (hadFocus && document.activeElement === document.body)
      viewArea.querySelector('h1')?.focus({preventScroll: true});
  };
  /** @param {unknown} error */
  const fail = (error) => {
    if (own.signal.aborted) return;
    show(failureOf(error));
    own.abort();
  };
  const view = new View(own.signal, fail, showView);
  viewArea.ariaBusy = 'true';
  await contentOf(view).then(show, fail);
}

/**
 * Back and a reload return to the same height, which the browser cannot do before the data comes.
 */
function keepScrollPosition() {
  let timer = 0;
  const save = () => viewArea.ariaBusy === 'false' && history.replaceState({scroll: scrollY}, '');
  history.scrollRestoration = 'manual';
  addEventListener(
      'click', ({target}) => target instanceof Element && target.closest('a, svg') && save(), true);
  addEventListener('scroll', () => {
    clearTimeout(timer);
    timer = setTimeout(save, 150);
  });
  // After Back, it would save the height of the view that was left as the new one's.
  addEventListener('popstate', () => clearTimeout(timer));
}

document.documentElement.lang = language;
keepScrollPosition();
showTopBar([]);
refill(viewArea, h('p', {class: 'empty loading', role: 'status'}, say('Loading…', '불러오는 중…')));
addEventListener('hashchange', showView);
showView();
