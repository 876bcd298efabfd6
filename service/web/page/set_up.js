// The cards in which the staff set a course up: its assignments, its roster and its links.

import {Actions, confirmed, control, field} from './actions.js';
import {unlessNotFound} from './api.js';
import {h} from './dom.js';
import {dropZone, saveFile, sendFile} from './files.js';
import {card} from './parts.js';
import {counted, say} from './words.js';

/**
 * @param {View} view
 * @param {string} assignmentId
 * @param {File} file
 */
async function putAssignment(view, assignmentId, file) {
  const stored =
      (await view.call('GetAssignment', {assignmentId}).catch(unlessNotFound))?.assignment;
  const request = {
    assignmentId,
    files: [await sendFile(file)],
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    // They are in no file, so an update from here keeps them.
    labels: Object.fromEntries(
        Object.entries(stored?.labels ?? {}).filter(([key]) => !key.startsWith('blizzard.')))
  };
  if (stored) {
    const {changes, notes, invalidCount} =
        await view.call('PutAssignment', {...request, validateOnly: true});
    const agreed =
        invalidCount ||
        await confirmed(
            say(`Update ${assignmentId}?`, `${assignmentId} 과제를 바꿀까요?`),
            say('Update', '바꾸기'),
            say('Everyone is graded again on what has changed, which can lower marks.',
                '바뀐 내용으로 모두 다시 채점하므로 점수가 내려갈 수 있습니다.'),
            changes ?? say('The tests and settings are the same.', '테스트와 설정이 같습니다.'),
            notes);
    if (!agreed) return [];
  }
  const {assignment = {id: ''}, visibleCount, notes = []} =
      await view.call('PutAssignment', request);
  return [
    [
      say(`${assignmentId} is stored`, `${assignmentId} 과제를 저장했습니다`),
      counted(assignment.testCount, 'test', '테스트 #개'),
      counted(visibleCount, 'visible test', '공개 테스트 #개'),
      counted(assignment.maxPoints, 'point', '#점 만점')
    ].join(' · '),
    ...notes
  ];
}

/**
 * @param {View} view
 * @param {string} [fixedId] Without it, the user gives an id, or the file's name does.
 */
export function assignmentCard(view, fixedId) {
  const actions = Actions.of(view, 'assigned');
  const id =
      field('assignment-id', say('Its id; by default the zip’s name', 'ID (비우면 zip 파일 이름)'));
  const zone = dropZone(
      actions, 'tests',
      say('Drop a zip of the tests and their assignment.yaml, or choose it',
          '테스트와 assignment.yaml이 든 zip을 끌어다 놓거나 선택하세요'),
      async (file) => {
        if (fixedId) return putAssignment(view, fixedId, file);
        const name =
            control('assignment-id').value.trim() || file.name.replace(/(\.tar)?\.\w+$/, '');
        const lines = await putAssignment(view, name.normalize(), file);
        control('assignment-id').value = '';
        await view.refresh();
        return lines;
      });
  return card(
      fixedId ? say('Update the assignment', '과제 바꾸기') :
                say('Create or update an assignment', '과제 만들기와 바꾸기'),
      !fixedId && id, zone, actions.report);
}

/**
 * @param {View} view
 * @param {File} file
 * @param {PutRosterRequest} options
 */
async function putRoster(view, file, options) {
  const request = {file: await sendFile(file), ...options};
  const plan = await view.call('PutRoster', {...request, validateOnly: true});
  const agreed = !plan.withdrawn ||
      await confirmed(
          say(`Withdraw ${counted(plan.withdrawn.length, 'student', '')}?`,
              `${plan.withdrawn.length}명을 수강 취소로 처리할까요?`),
          say('Store the roster', '명단 저장'),
          say('They are not on this list. Their work is kept, and comes back if a later list has them.',
              '이 명단에 없는 학생입니다. 제출물은 보관되며, 다시 명단에 오르면 되살아납니다.'),
          plan.withdrawn.join(', '), plan.notes);
  if (!agreed) return [];
  const {studentCount, added = [], withdrawn = [], notes = []} =
      await view.call('PutRoster', request);
  return [
    say(`Stored ${counted(studentCount, 'student', '')}: ${added.length} added, ${
            withdrawn.length} withdrawn.`,
        `${studentCount}명을 저장했습니다. 추가 ${added.length}명, 수강 취소 ${
            withdrawn.length}명.`),
    ...notes
  ];
}

/**
 * @param {View} view
 * @param {() => Promise<unknown>} onStored
 */
export function rosterCard(view, onStored) {
  const actions = Actions.of(view, 'rostered');
  const id = field('id-column', say('Column of ids (optional)', '학번 열 (선택)'));
  const name = field('name-column', say('Column of names (optional)', '이름 열 (선택)'));
  const same = field(
      'same', say('Corrected ids: old=new, … (optional)', '고친 학번: 이전=새 학번, … (선택)'));
  const zone = dropZone(
      actions, 'roster',
      say('Drop the class list as CSV, or choose it', '수강생 명단 CSV를 끌어다 놓거나 선택하세요'),
      async (file) => {
        const lines = await putRoster(view, file, {
          columns:
              {id: control('id-column').value.trim(), name: control('name-column').value.trim()},
          same: Object.fromEntries(
              control('same')
                  .value.split(',')
                  .filter((pair) => pair.trim())
                  .map((pair) => `${pair}=`.split('=', 2).map((part) => part.trim())))
        });
        control('same').value = '';
        await onStored();
        return lines;
      });
  return card(
      say('Roster', '수강생 명단'), h('div', {class: 'row'}, id, name, same), zone, actions.report);
}

/** @param {View} view */
export function linksCard(view) {
  const actions = Actions.of(view, 'linked');
  const student =
      field('link-student', say('One student’s name or id', '학생 한 명의 이름이나 학번'));
  const whose = () => {
    const name = control('link-student').value.trim();
    if (name) return name;
    throw new Error(say('Give the student’s name or id.', '학생의 이름이나 학번을 입력하세요.'));
  };
  /** @param {CreateLinksRequest} request */
  const download = async (request) => {
    const url = location.origin + location.pathname;
    const {text = '', tokens = []} = await view.call('CreateLinks', {...request, url});
    saveFile('links.csv', ['\ufeff', text]);
    return say(
        `links.csv has ${
            counted(
                tokens.length, 'new link',
                '')}. Send each student only their own. Earlier links still work.`,
        `links.csv에 새 링크 ${
            tokens
                .length}개가 있습니다. 학생마다 본인 링크만 보내세요. 이전 링크도 계속 쓸 수 있습니다.`);
  };
  const revoke = async () => {
    const name = whose();
    if (!await confirmed(
            say(`End all links of ${name}?`, `${name} 학생의 링크를 모두 취소할까요?`),
            say('Revoke', '링크 취소')))
      return '';
    const {revoked = []} = await view.call('RevokeLinks', {students: [name]});
    return say(
        `Revoked ${counted(revoked[0], 'link', '')}.`, `링크 ${revoked[0]}개를 취소했습니다.`);
  };
  return card(
      say('Students’ links', '학생용 링크'),
      h('div', {class: 'row'},
        actions.button(
            'links', say('Download a link for each student', '모든 학생의 링크 내려받기'),
            () => download({everyone: true}))),
      h('div', {class: 'row'}, student,
        actions.button(
            'one-link', say('New link', '새 링크'),
            () => download({holders: [{student: whose()}]})),
        actions.button('revoke', say('Revoke', '링크 취소'), revoke)),
      actions.report);
}
