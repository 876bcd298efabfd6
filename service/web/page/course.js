// A whole course: students by assignments for the staff, and their own row for a student.

import {mayAct} from './actions.js';
import {addressOf, currentPlace} from './address.js';
import {h} from './dom.js';
import {downloads} from './files.js';
import {nameMatches, searchBox, searchText} from './filters.js';
import {listAssignments} from './home.js';
import {card, emptyNote, heading, table} from './parts.js';
import {assignmentCard, linksCard, rosterCard} from './set_up.js';
import {counted, dueText, figure, pointsText, say, timeText} from './words.js';

/** @type {Partial<Record<GetCourseResponseCellState, [tone: string, words: string]>>} */
const CELL_STATES = {
  STATE_MISSING: ['idle', say('Missing', '미제출')],
  STATE_WAITING: ['idle', say('Being graded', '채점 중')],
  STATE_TO_REVIEW: ['limit', say('To review', '확인 필요')],
  STATE_WITHDRAWN: ['idle', say('Withdrawn', '제외됨')],
};

/**
 * @param {GetCourseResponseCell} cell
 * @param {string} points
 */
function cellContent(cell, points) {
  const [tone, words] = CELL_STATES[cell.state] ??
      (cell.overridden ? ['idle', say('overridden', '점수 조정')] :
           cell.late   ? ['limit', say('late', '지각')] :
                         []);
  return [
    words && h('span', {class: `badge ${tone}`}, words),
    cell.points !== undefined && h('span', {}, points)
  ];
}

/** @param {GetCourseResponse} course */
function totalsTable({assignments = [], rows: all = []}) {
  const search = searchText('student');
  const rows = all.filter(({student, name}) => nameMatches(`${student} ${name ?? ''}`, search));
  const body = rows.map(
      ({student, cells = [], notOnRoster, ...total}) => [
          [
            student,
            notOnRoster && h('small', {class: 'limit'}, say('not on the roster', '명단에 없음'))
          ],
          h('strong', {}, pointsText(total)),
          ...cells.map(
              (cell, i) =>
                  h('a', {
                    href: addressOf(
                        {assignment: assignments[i].assignmentId, person: cell.student ?? student})
                  },
                    cellContent(cell, figure(cell.points))))]);
  const headings = assignments.map(
      ({assignmentId, title, maxPoints, opens}) =>
          [h('a', {href: addressOf({assignment: assignmentId}), title}, assignmentId),
           h('small', {},
             opens && new Date(opens) > new Date() ? `${say('Opens', '공개')} ${timeText(opens)}` :
                                                     counted(maxPoints, 'point', '#점 만점'))]);
  const element = table(
      [say('Student', '학생'), `>${say('Total', '합계')}`, ...assignments.map(() => '>')], body,
      [null, null, ...headings]);
  const none = all.length > 0 ?
      say('No student matches.', '조건에 맞는 학생이 없습니다.') :
      say('There is no roster yet, and nobody has handed in.', '아직 명단도 제출도 없습니다.');
  return [element, rows.length === 0 && emptyNote(none)];
}

/** @param {View} view */
export async function courseView(view) {
  // The totals are costly, so they are read again only when an assignment has changed, or now and
  // then for a new roster.
  const version = [
    (await listAssignments(view)).map(({updateTime}) => updateTime),
    Math.floor(performance.now() / 30_000)
  ];
  const [course, acts] = await Promise.all([view.read('GetCourse', {}, version), mayAct(view)]);
  const onRosterStored = () => {
    view.forget('GetCourse');
    view.forget('totals');
    return view.refresh();
  };
  view.pause = 1000 + (course.rows?.length ?? 0) * 3;
  view.place = {course: ''};
  view.title = say('The course', '강의');
  const buttons = downloads(view, [
    'csv', 'json'
  ].map((format) => ({
          id: format,
          words: format.toUpperCase(),
          name: `totals.${format}`,
          fetch: async () => [(await view.call('ExportGradebook', {format})).text ?? '']
        })));
  return [
    h('div', {class: 'row spread'},
      heading(
          view.title, counted(course.rows?.length ?? 0, 'student', '학생 #명'),
          counted(course.assignments?.length ?? 0, 'assignment', '과제 #개'),
          !course.complete && say('Grading has not finished', '채점이 끝나지 않았습니다')),
      buttons),
    card(
        say('Students by assignments', '학생별 과제 점수'),
        h('div', {class: 'row'}, searchBox(view, 'student', say('Find a student', '학생 찾기'))),
        h('div', {id: 'totals', class: 'totals', tabindex: 0},
          view.keep('totals', [version, searchText('student')], () => totalsTable(course)))),
    acts &&
        h('div', {class: 'pairs'}, assignmentCard(view), rosterCard(view, onRosterStored),
          linksCard(view)),
  ];
}

/**
 * What a link to a whole course opens first.
 * @param {View} view
 */
export async function ownCourseView(view) {
  const {token} = currentPlace();
  const {assignments = [], rows: [row] = []} = await view.call('GetCourse', {});
  const {cells = []} = row;
  const lines = assignments.map(
      ({assignmentId, title, due}, i) =>
          [h('a', {href: addressOf({token, assignment: assignmentId})}, title ?? assignmentId),
           dueText(due),
           h('div', {class: 'row end'}, cellContent(cells[i], pointsText(cells[i])))]);
  view.pause = cells.some(({state}) => state === 'STATE_WAITING') ? 3000 : 30_000;
  view.title = say('Your assignments', '내 과제');
  return [
    heading(
        view.title, row.student, lines.length > 0 && `${say('Total', '합계')} ${pointsText(row)}`),
    h('section', {id: 'assignments', class: 'card'},
      lines.length > 0 ?
          table([say('Assignment', '과제'), say('Due', '마감'), `>${say('Mark', '점수')}`], lines) :
          emptyNote(say('No assignment has opened yet.', '아직 공개된 과제가 없습니다.')))
  ];
}
