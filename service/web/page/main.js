// Shows the view that the address names.

import './style.css';
import './class.css';
import './course.css';
import './replay.css';

import {currentPlace, mendAddress} from './address.js';
import {hasStudentLink, isSaved, setStaffToken, staffToken} from './api.js';
import {batchView} from './batch.js';
import {caseView, savedReplayView} from './case.js';
import {classView} from './class.js';
import {courseView} from './course.js';
import {savedDiagnosisView} from './diagnosis.js';
import {h, render} from './dom.js';
import {failureOf} from './failure.js';
import {savedFeedbackView} from './feedback.js';
import {homeView} from './home.js';
import {arrive, lastAddressOf, leave, lose, rememberFilters} from './position.js';
import {savedAddress} from './saved.js';
import {studentView} from './student.js';
import {personView, submissionView} from './submission.js';
import {switchTheme} from './theme.js';
import {View} from './view.js';
import {language, say} from './words.js';

const [topBar, viewArea] =
    ['top', 'view'].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));

/** @type {View|undefined} */
let visit;

/**
 * @param {View} view
 * @return {Promise<Content>}
 */
function contentOf(view) {
  const own = currentPlace();
  const named = 'batch' in own || 'assignment' in own;
  const place = named ? own : {...Object.fromEntries(new URLSearchParams(savedAddress)), ...own};
  if ('replay' in place) return savedReplayView(view);
  if ('diagnosis' in place) return savedDiagnosisView(view);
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

/** @param {View['trail']} trail */
function topBarOf(trail) {
  const isStaff = !isSaved && !hasStudentLink();
  const signOut = () => {
    setStaffToken('');
    open();
  };
  const brand = [
    h('svg', {viewBox: '-1 -1 2 2', 'aria-hidden': 'true'}, h('circle', {r: 1}),
      h('path', {d: 'M-.55 .35Q-.35 -.45 .35 -.6Q.15 -.1 .45 .35z'})),
    'Blizzard Judge'
  ];
  return [
    h('nav', {'aria-label': say('Where you are', '현재 위치')},
      isStaff ? h('a', {class: 'brand', href: lastAddressOf({})}, brand) :
                h('span', {class: 'brand'}, brand),
      trail.map(([words, place]) => h('a', {class: 'crumb', href: lastAddressOf(place)}, words))),
    isStaff && staffToken() &&
        h('button', {id: 'sign-out', onclick: signOut}, say('Sign out', '로그아웃')),
    h('button', {id: 'theme', onclick: switchTheme}, say('Theme', '테마'))
  ];
}

/**
 * @param {{title: string, trail: View['trail']}} view
 * @param {Content} content
 */
function draw({title, trail}, content) {
  const focus = document.activeElement;
  document.title = title ? `${title} · Blizzard Judge` : 'Blizzard Judge';
  render(topBar, topBarOf(trail));
  render(viewArea, content);
  // An element that has changed places with others has lost it.
  if (focus instanceof HTMLElement && focus !== document.activeElement)
    focus.focus({preventScroll: true});
}

/** The last view stays until this one has its data, so that a quick change does not flicker. */
function open() {
  visit?.close();
  leave();
  let isDrawn = false;
  const view = visit = new View(contentOf, {
    show(content) {
      if (view.place) rememberFilters(view.place);
      if (isDrawn) return draw(view, content);
      isDrawn = true;
      arrive(() => {
        viewArea.replaceChildren();
        draw(view, content);
      });
    },
    fail(error) {
      isDrawn = false;
      lose();
      draw(view, failureOf(error, open));
    },
    setBusy: (busy) => viewArea.ariaBusy = String(busy),
  });
  viewArea.ariaBusy = 'true';
  view.refresh();
}

document.documentElement.lang = language;
mendAddress();
draw(
    {title: '', trail: []},
    h('p', {class: 'empty loading', role: 'status'}, say('Loading…', '불러오는 중…')));
addEventListener('hashchange', open);
open();
