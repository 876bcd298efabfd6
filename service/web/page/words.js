// The words that several views share. Each text has its English and its Korean side by side.

/** The first of the two that the browser asks for. */
export const language = navigator.languages.map((tag) => tag.slice(0, 2).toLowerCase())
                            .find((tag) => tag === 'ko' || tag === 'en') ??
    'en';

/**
 * @param {string} english
 * @param {string} korean
 */
export const say = (english, korean) => language === 'ko' ? korean : english;

const numberFormat = new Intl.NumberFormat(language, {maximumFractionDigits: 2});
const timeFormat = new Intl.DateTimeFormat(language, {dateStyle: 'medium', timeStyle: 'short'});
const zonedFormat = new Intl.DateTimeFormat(language, {
  year: 'numeric',
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: 'numeric',
  timeZoneName: 'short'
});

/** @param {number|undefined} number */
export const figure = (number) => numberFormat.format(number ?? 0);

/** @param {string|undefined} time */
export const timeText = (time) => time ? timeFormat.format(new Date(time)) : '';

/** @param {string|undefined} time */
export const dueText = (time) =>
    time ? `${say('Due', '마감')} ${zonedFormat.format(new Date(time))}` : '';

/** @param {string|undefined} time */
export const closeText = (time) =>
    time ? `${say('Closes', '접수 종료')} ${zonedFormat.format(new Date(time))}` : '';

/**
 * The time that decides whether it is late. Files from a course site may have come with none.
 * @param {Submission} submission
 */
export const handedInText = ({handInTime, handedInLate, timeUnknown, createTime}) =>
    timeUnknown || handedInLate !== undefined ?
    `${say('Imported', '가져옴')} ${timeText(createTime)}` :
    timeText(handInTime ?? createTime);

export const OUTDATED_TEXT = say(
    'These points are from an earlier revision of the assignment, whose tests or settings were different.',
    '과제의 테스트나 설정이 바뀌기 전에 받은 점수입니다.');

/**
 * Nothing for Baekjoon's, which are the usual ones.
 * @param {Rules|undefined} rules
 */
export const rulesText = (rules) => rules === 'RULES_CODETREE' &&
    say('It is played by CodeTree’s rules, so solve it with --rules codetree.',
        'CodeTree 규칙을 따르는 케이스입니다. --rules codetree로 푸세요.');

/** @param {number} points */
export const deductionText = (points) =>
    say(`${figure(points)} taken off for being late.`,
        `지각 제출로 ${figure(points)}점이 감점되었습니다.`);

/**
 * counted(3, 'case', '케이스 #개') is "3 cases" or "케이스 3개".
 * @param {number|undefined} count
 * @param {string} noun
 * @param {string} korean
 */
export function counted(count, noun, korean) {
  return say(
      `${figure(count)} ${noun}${count === 1 ? '' : 's'}`, korean.replace('#', figure(count)));
}

/** @param {{points?: number, maxPoints?: number}} marks */
export const pointsText = ({points, maxPoints}) => `${figure(points)} / ${figure(maxPoints)}`;

/** @type {Record<string, [tone: string, words: string]>} */
const VERDICTS = {
  VERDICT_SOLVED: ['good', say('Solved', '계산됨')],
  VERDICT_ACCEPTED: ['good', say('Accepted', '정답')],
  VERDICT_WRONG_ANSWER: ['wrong', say('Wrong answer', '오답')],
  VERDICT_NO_OUTPUT: ['wrong', say('No output', '출력 없음')],
  VERDICT_TIME_LIMIT: ['limit', say('Time limit', '시간 초과')],
  VERDICT_MEMORY_LIMIT: ['limit', say('Memory limit', '메모리 초과')],
  VERDICT_OUTPUT_LIMIT: ['limit', say('Output limit', '출력 초과')],
  VERDICT_RUNTIME_ERROR: ['crash', say('Runtime error', '런타임 에러')],
  VERDICT_COMPILE_ERROR: ['crash', say('Compile error', '컴파일 에러')],
  VERDICT_INVALID_INPUT: ['crash', say('Invalid input', '잘못된 입력')],
  VERDICT_PENDING: ['idle', say('Pending', '대기 중')],
  VERDICT_CANCELLED: ['idle', say('Cancelled', '취소됨')],
  VERDICT_JUDGE_ERROR: ['idle', say('Judge error', '채점 오류')],
  VERDICT_SKIPPED: ['idle', say('Skipped', '건너뜀')],
};

/**
 * The class that colours a verdict: good, wrong, limit, crash or idle.
 * @param {string} verdict
 */
export const toneOf = (verdict) => VERDICTS[verdict]?.[0] ?? 'idle';

/**
 * Whether the case has had its turn, and has not passed.
 * @param {string} verdict
 */
export const isFailure = (verdict) =>
    toneOf(verdict) !== 'good' && !['VERDICT_PENDING', 'VERDICT_CANCELLED'].includes(verdict);

/** @param {string} verdict */
export const verdictText = (verdict) => VERDICTS[verdict]?.[1] ?? verdict;

/** @param {CaseResult} result */
export const caseName = ({name, index}) => name ?? say(`Case ${index}`, `케이스 ${index}`);

/** @param {Phrase|undefined} phrase */
export const phraseText = (phrase) => phrase && say(phrase.english, phrase.korean);

/**
 * "Right answer 39. Your program printed 36."
 * @param {CaseResult} result
 * @param {'student'|'program'|'answer'} judged Whose answer the result is about.
 */
export function whatHappened(result, judged) {
  const {score, claimed, failureText} = result;
  const right = score === undefined ? '' : say(`Right answer ${score}.`, `정답은 ${score}입니다.`);
  if (judged === 'answer') {
    if (claimed === undefined) return right;
    return `${right} ${
        say(`The answer file says ${claimed}.`, `정답 파일의 값은 ${claimed}입니다.`)}`;
  }
  const [it, its] =
      judged === 'student' ? ['Your program', '내 프로그램'] : ['The program', '프로그램'];
  if (claimed !== undefined)
    return `${right} ${say(`${it} printed ${claimed}.`, `${its}의 출력은 ${claimed}입니다.`)}`;
  const {english, korean} = failureText ??
      (result.check?.accepted ? {english: 'gave a right answer', korean: '의 답이 맞았습니다'} :
                                {english: 'was not run', korean: '은 실행되지 않았습니다'});
  const how = phraseText(result.detail);
  const end = !how ? '.' : result.check ? `. ${how}` : ` (${how}).`;
  return `${right} ${say(`${it} ${english}`, its + korean)}${end}`.trim();
}

/**
 * "5 of 8 passed · Time limit: 1 · Skipped: 2".
 * @param {GroupPoints} group
 */
export function countsText({passed, total, failures = [], lacks}) {
  return [
    say(`${figure(passed)} of ${figure(total)} passed`,
        `${figure(total)}개 중 ${figure(passed)}개 통과`),
    ...failures.map(({verdict, tests}) => `${verdictText(verdict)}: ${figure(tests)}`),
    ...lacks ? [say(`needs all of ${lacks}`, `${lacks} 그룹을 모두 맞아야 득점`)] : []
  ].join(' · ');
}

/**
 * Its points, or why it has none.
 * @param {Submission} submission
 */
export function standingText(submission) {
  /** @type {Partial<Record<SubmissionState, string>>} */
  const states = {
    STATE_QUEUED: say('Queued', '대기 중'),
    STATE_RUNNING: say('Running', '채점 중'),
    STATE_FAILED: say('Not graded', '채점되지 않음'),
    STATE_MISSING: say('Missing', '미제출'),
  };
  if (submission.marked) return pointsText(submission);
  return states[submission.state] ?? say('To review', '확인 필요');
}
