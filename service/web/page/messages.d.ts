// Made by tests/page_types.py.
type Direction = 'DIRECTION_UNSPECIFIED' | 'DIRECTION_UP' | 'DIRECTION_DOWN' | 'DIRECTION_LEFT' | 'DIRECTION_RIGHT';
type Rules = 'RULES_UNSPECIFIED' | 'RULES_BOJ' | 'RULES_CODETREE';
type Board = {
  size: number;
  cells: string;
};
type Spell = {
  direction: Direction;
  distance: number;
};
type Puzzle = {
  board?: Board;
  spells?: Spell[];
};
type Verdict = 'VERDICT_UNSPECIFIED' | 'VERDICT_SOLVED' | 'VERDICT_ACCEPTED' | 'VERDICT_WRONG_ANSWER' | 'VERDICT_TIME_LIMIT' | 'VERDICT_MEMORY_LIMIT' | 'VERDICT_OUTPUT_LIMIT' | 'VERDICT_RUNTIME_ERROR' | 'VERDICT_COMPILE_ERROR' | 'VERDICT_NO_OUTPUT' | 'VERDICT_INVALID_INPUT' | 'VERDICT_PENDING' | 'VERDICT_CANCELLED' | 'VERDICT_JUDGE_ERROR' | 'VERDICT_SKIPPED';
type Case = {
  name?: string;
  puzzle?: Puzzle;
  text?: string;
  inputError?: Diagnostic;
  packedText?: string;
  rules?: Rules;
  strict?: boolean;
  expectedScore?: number;
  answerError?: Diagnostic;
  answerWarning?: Diagnostic;
  attempt?: Attempt;
  source?: Source;
};
type Source = {
  file?: string;
  firstLine?: number;
  answerFile?: string;
  sample?: boolean;
  group?: string;
};
type Attempt = {
  end?: AttemptEnd;
  output?: string;
  run?: RunFigures;
};
type AttemptEnd = 'END_UNSPECIFIED' | 'END_FINISHED' | 'END_TIME_LIMIT' | 'END_MEMORY_LIMIT' | 'END_OUTPUT_LIMIT' | 'END_RUNTIME_ERROR' | 'END_COMPILE_ERROR' | 'END_SKIPPED';
type RunFigures = {
  cpuSeconds?: number;
  wallSeconds?: number;
  peakMemoryKib?: number;
  exitCode?: number;
  signal?: number;
  standardError?: string;
  exceeded?: RunFiguresLimit;
  allowed?: number;
  waitedSeconds?: number;
  location?: RunFiguresLocation;
  reading?: RunFiguresReading;
};
type RunFiguresLimit = 'LIMIT_UNSPECIFIED' | 'LIMIT_CPU_TIME' | 'LIMIT_WALL_TIME' | 'LIMIT_MEMORY' | 'LIMIT_OUTPUT' | 'LIMIT_PROCESSES';
type RunFiguresReading = 'READING_UNSPECIFIED' | 'READING_NOTHING' | 'READING_FILE' | 'READING_CASE_COUNT';
type RunFiguresLocation = {
  file?: string;
  line?: number;
  cause?: string;
};
type Diagnostic = {
  code?: string;
  message?: string;
  line?: number;
  row?: number;
  column?: number;
  spell?: number;
  count?: number;
  inAnswerFile?: boolean;
};
type Phrase = {
  english: string;
  korean: string;
};
type CaseResult = {
  index: number;
  name?: string;
  verdict: Verdict;
  score?: number;
  exploded?: number[];
  claimed?: number;
  error?: Diagnostic;
  warnings?: Diagnostic[];
  run?: RunFigures;
  source?: Source;
  limitText?: Phrase;
  failureText?: Phrase;
};
type Mistake = {
  name: string;
  advice?: string;
  wordings?: MistakeWordingsEntry;
};
type MistakeWording = {
  mistake?: string;
  fix?: string;
};
type MistakeWordingsEntry = Record<string, MistakeWording>;
type Diagnosis = {
  mistakes?: Mistake[];
  together?: Mistake[];
  setup?: Mistake;
};
type RunSettings = {
  cpuSeconds?: number;
  wallSeconds?: number;
  memoryMib?: number;
  outputMib?: number;
  programMib?: number;
  languages?: Language[];
  noSandbox?: boolean;
};
type Language = {
  name?: string;
  suffixes?: string[];
  build?: string;
  run?: string;
  testProgram?: string;
  cpuSeconds?: number;
  wallSeconds?: number;
  memoryMib?: number;
};
type Marking = {
  groups?: Group[];
  due?: string;
  latePenalty?: number;
  students?: MarkingStudentsEntry;
  findFailingBoard?: boolean;
  counts?: MarkingCounts;
  close?: string;
  maxAttempts?: number;
};
type MarkingCounts = 'COUNTS_UNSPECIFIED' | 'COUNTS_LATEST' | 'COUNTS_BEST';
type MarkingStudentsEntry = Record<string, StudentSettings>;
type Group = {
  name?: string;
  tests?: string[];
  points?: number;
  scoring?: GroupScoring;
  visible?: boolean;
  origins?: string[];
};
type GroupScoring = 'SCORING_UNSPECIFIED' | 'SCORING_EACH' | 'SCORING_ALL';
type StudentSettings = {
  file?: string;
  language?: string;
  late?: boolean;
};
type Batch = {
  id?: string;
  labels?: BatchLabelsEntry;
  state?: BatchState;
  caseCount?: number;
  verdictCounts?: BatchVerdictCount[];
  warnedCount?: number;
  createTime?: string;
  updateTime?: string;
  endTime?: string;
  assignmentId?: string;
  submissionId?: string;
  student?: string;
  groups?: Group[];
};
type BatchState = 'STATE_UNSPECIFIED' | 'STATE_OPEN' | 'STATE_RUNNING' | 'STATE_COMPLETED' | 'STATE_CANCELLED' | 'STATE_FAILED';
type BatchVerdictCount = {
  verdict: Verdict;
  count: number;
};
type BatchLabelsEntry = Record<string, string>;
type SubmitCasesRequest = {
  batchId?: string;
  firstIndex?: number;
  cases?: Case[];
  keepOpen?: boolean;
  labels?: SubmitCasesRequestLabelsEntry;
  omittedAttempts?: number;
  judgeNow?: boolean;
  groups?: Group[];
};
type SubmitCasesRequestLabelsEntry = Record<string, string>;
type SubmitCasesResponse = {
  batch?: Batch;
  takesPackedText?: boolean;
};
type GetBatchRequest = {
  batchId?: string;
  wait?: string;
};
type GetBatchResponse = {
  batch: Batch;
  supersededBy?: string;
};
type ListBatchesRequest = {
  state?: BatchState;
  pageSize?: number;
  pageToken?: string;
  labels?: ListBatchesRequestLabelsEntry;
  idPrefix?: string;
  since?: string;
  until?: string;
};
type ListBatchesRequestLabelsEntry = Record<string, string>;
type ListBatchesResponse = {
  batches?: Batch[];
  nextPageToken?: string;
};
type GetCaseResultRequest = {
  batchId?: string;
  index?: number;
  name?: string;
  includeInput?: boolean;
};
type GetCaseResultResponse = {
  result: CaseResult;
  input?: Case;
};
type ListCaseResultsRequest = {
  batchId?: string;
  verdicts?: Verdict[];
  includePending?: boolean;
  pageSize?: number;
  pageToken?: string;
  firstIndex?: number;
  nameContains?: string;
};
type ListCaseResultsResponse = {
  results?: CaseResult[];
  nextPageToken?: string;
  batch?: Batch;
};
type WatchBatchRequest = {
  batchId?: string;
  firstIndex?: number;
  verdicts?: Verdict[];
};
type WatchBatchResponse = {
  results?: CaseResult[];
  nextIndex?: number;
  batch?: Batch;
};
type DiagnoseBatchRequest = {
  batchId?: string;
};
type DiagnoseBatchResponse = {
  diagnosis?: Diagnosis;
};
type CancelBatchRequest = {
  batchId?: string;
};
type CancelBatchResponse = {
  batch?: Batch;
};
type DeleteBatchRequest = {
  batchId?: string;
};
type DeleteBatchResponse = {
  deleted?: boolean;
};
type GroupPoints = {
  name?: string;
  points?: number;
  maxPoints?: number;
  scoring?: GroupScoring;
  passed?: number;
  total?: number;
  failures?: GroupPointsVerdictCount[];
};
type GroupPointsVerdictCount = {
  verdict: Verdict;
  tests: number;
};
type Review = {
  code: string;
  message?: string;
};
type Feedback = {
  student?: string;
  points?: number;
  maxPoints?: number;
  groups?: GroupPoints[];
  allTests?: GroupPoints;
  late?: boolean;
  lateDeduction?: number;
  review?: Review;
  language?: string;
  compilerMessages?: string;
  diagnosis?: Diagnosis;
  visibleTests?: FeedbackRun[];
  visibleTestsOmitted?: number;
  failingBoard?: FeedbackRun;
  rules?: Rules;
  overridden?: boolean;
};
type FeedbackRun = {
  input?: string;
  output?: string;
  result: CaseResult;
};
type Decision = {
  due?: string;
  points?: number;
  submissionId?: string;
  withdraw?: boolean;
  reset?: boolean;
  settings?: StudentSettings;
};
type EventMessage = {
  kind?: EventKind;
  time?: string;
  author?: string;
  student?: string;
  reason?: string;
  changes?: string[];
  revision?: number;
  marking?: Marking;
  testCount?: number;
  decision?: Decision;
  requestId?: string;
};
type EventKind = 'KIND_UNSPECIFIED' | 'KIND_REVISION' | 'KIND_DECISION' | 'KIND_REJUDGE' | 'KIND_UPGRADE' | 'KIND_DELETION';
type JudgeRequest = {
  cases?: Case[];
};
type JudgeResponse = {
  results?: CaseResult[];
  takesPackedText?: boolean;
};
type ExplainRequest = {
  input?: Case;
  mistake?: string;
  firstStep?: number;
  suspects?: string[];
};
type ExplainResponse = {
  result: CaseResult;
  steps?: ExplainResponseStep[];
  stepCount?: number;
  mistake?: Mistake;
  firstDifference?: number;
  input?: string;
  spells?: Spell[];
  rules?: Rules;
  attempted?: boolean;
};
type ExplainResponseFrame = {
  spell?: number;
  phase: ExplainResponseFramePhase;
  wave?: number;
  board: Board;
  removed?: number[];
  score?: string;
  crashed?: boolean;
  keptOffBoard?: number;
};
type ExplainResponseFramePhase = 'PHASE_UNSPECIFIED' | 'PHASE_START' | 'PHASE_STRIKE' | 'PHASE_CLOSE_UP' | 'PHASE_EXPLOSION' | 'PHASE_TRANSFORM';
type ExplainResponseStep = {
  right: ExplainResponseFrame;
  wrong?: ExplainResponseFrame;
};
type Assignment = {
  id: string;
  revision?: number;
  marksRevision?: number;
  settings?: RunSettings;
  labels?: AssignmentLabelsEntry;
  testCount?: number;
  maxPoints?: number;
  testsLeftOut?: number;
  studentCount?: number;
  submissionCount?: number;
  waitingCount?: number;
  regradingCount?: number;
  createTime?: string;
  updateTime?: string;
  marking?: Marking;
  eventCount?: number;
  extendedUntil?: string;
};
type AssignmentLabelsEntry = Record<string, string>;
type FileMessage = {
  name: string;
  content?: string;
};
type Submission = {
  id?: string;
  assignmentId?: string;
  student: string;
  state: SubmissionState;
  note?: string;
  language?: string;
  programDigest?: string;
  createTime?: string;
  regrading?: boolean;
  endTime?: string;
  revision?: number;
  maxPoints?: number;
  previousPoints?: number;
  previousMaxPoints?: number;
  points?: number;
  batchId?: string;
  diagnosis?: Diagnosis;
  verdicts?: Verdict[];
  firstFailure?: CaseResult;
  cpuSeconds?: number;
  peakMemoryKib?: number;
  disturbed?: boolean;
  replacedId?: string;
  regradeFailed?: boolean;
  groups?: GroupPoints[];
  late?: boolean;
  lateDeduction?: number;
  review?: Review;
  site?: string;
  siteId?: string;
  handInTime?: string;
  handedInLate?: boolean;
  timeUnknown?: boolean;
  byLink?: boolean;
  counts?: boolean;
  toolchain?: string;
  correctsId?: string;
  lacksWorker?: boolean;
  overridden?: boolean;
  moved?: boolean;
  latestId?: string;
  marked?: boolean;
  waiting?: boolean;
  mistakeNames?: string[];
};
type SubmissionState = 'STATE_UNSPECIFIED' | 'STATE_QUEUED' | 'STATE_RUNNING' | 'STATE_GRADED' | 'STATE_FAILED' | 'STATE_MISSING';
type ClassSummary = {
  revision?: number;
  testCount?: number;
  testsLeftOut?: number;
  studentCount?: number;
  gradedCount?: number;
  fullMarksCount?: number;
  complete?: boolean;
  tests?: ClassSummaryTest[];
  spread?: ClassSummaryPointsCount[];
  meanPoints?: number;
  medianPoints?: number;
  mistakes?: ClassSummaryMistakeCount[];
  reviewCount?: number;
  maxPoints?: number;
  differingToolchains?: ClassSummaryToolchainCount[];
};
type ClassSummaryTest = {
  name?: string;
  failed?: number;
  failureRate?: number;
};
type ClassSummaryPointsCount = {
  points?: number;
  students: number;
};
type ClassSummaryMistakeCount = {
  mistake: Mistake;
  students: number;
};
type ClassSummaryToolchainCount = {
  language: string;
  toolchain: string;
  students: number;
};
type PutAssignmentRequest = {
  assignmentId?: string;
  tests?: Case[];
  testsBatchId?: string;
  settings?: RunSettings;
  labels?: PutAssignmentRequestLabelsEntry;
  validateOnly?: boolean;
  marking?: Marking;
};
type PutAssignmentRequestLabelsEntry = Record<string, string>;
type PutAssignmentResponse = {
  assignment?: Assignment;
  changed?: boolean;
  notes?: string[];
  invalidCount?: number;
  testNames?: string[];
  changes?: string[];
  unknownStudents?: string[];
  visibleCount?: number;
};
type GetAssignmentRequest = {
  assignmentId?: string;
};
type GetAssignmentResponse = {
  assignment: Assignment;
};
type ListAssignmentsRequest = {
  pageSize?: number;
  pageToken?: string;
};
type DiskUse = {
  bytes?: string;
  quota?: string;
};
type ListAssignmentsResponse = {
  assignments?: Assignment[];
  nextPageToken?: string;
  diskUse?: DiskUse;
};
type DeleteAssignmentRequest = {
  assignmentId?: string;
  onlyIfEmpty?: boolean;
};
type DeleteAssignmentResponse = {
  deleted?: boolean;
  assignment?: Assignment;
};
type CreateSubmissionRequest = {
  assignmentId?: string;
  student?: string;
  requestId?: string;
  files?: FileMessage[];
  review?: Review;
  unlessUnchanged?: boolean;
  worker?: string;
  site?: string;
  siteId?: string;
  handInTime?: string;
  handedInLate?: boolean;
  timeUnknown?: boolean;
  siteTime?: string;
  findFailingBoard?: boolean;
};
type CreateSubmissionResponse = {
  submission: Submission;
  unchanged?: boolean;
  note?: string;
};
type GetSubmissionRequest = {
  assignmentId?: string;
  submissionId?: string;
  wait?: string;
  includeFiles?: boolean;
};
type GetSubmissionResponse = {
  submission: Submission;
  files?: FileMessage[];
};
type GetFeedbackRequest = {
  assignmentId?: string;
  submissionId?: string;
};
type GetFeedbackResponse = {
  feedback: Feedback;
  replay?: ExplainResponse;
};
type ListSubmissionsRequest = {
  assignmentId?: string;
  student?: string;
  pageSize?: number;
  pageToken?: string;
};
type ListSubmissionsResponse = {
  submissions?: Submission[];
  nextPageToken?: string;
  row?: Submission;
};
type GetGradebookRequest = {
  assignmentId?: string;
  at?: string;
  pageSize?: number;
  pageToken?: string;
};
type GetGradebookResponse = {
  rows?: Submission[];
  nextPageToken?: string;
  summary: ClassSummary;
  assignment: Assignment;
  withdrawn?: LinkHolder[];
};
type GetStudentRequest = {
  assignmentId?: string;
  student?: string;
  wait?: string;
};
type GetStudentResponse = {
  row?: Submission;
  decisions?: Decision;
  diskUse?: DiskUse;
};
type UpdateStudentRequest = {
  assignmentId?: string;
  student?: string;
  decision?: Decision;
  reason?: string;
};
type UpdateStudentResponse = {
  event?: EventMessage;
  warnings?: string[];
};
type FreeSpaceRequest = {
  assignmentId?: string;
  student?: string;
  reason?: string;
};
type FreeSpaceResponse = {
  deletedIds?: string[];
  freedBytes?: string;
};
type RejudgeRequest = {
  assignmentId?: string;
  student?: string;
  reason?: string;
  requestId?: string;
};
type RejudgeResponse = {
  assignment?: Assignment;
};
type ListEventsRequest = {
  assignmentId?: string;
  pageSize?: number;
  pageToken?: string;
};
type ListEventsResponse = {
  events?: EventMessage[];
  nextPageToken?: string;
};
type GetBatchMarksRequest = {
  batchId?: string;
};
type GetBatchMarksResponse = {
  marks?: Submission;
};
type WatchAssignmentRequest = {
  assignmentId?: string;
  position?: string;
  follow?: boolean;
};
type WatchAssignmentResponse = {
  submissions?: Submission[];
  position?: string;
  assignment?: Assignment;
};
type ExportGradebookRequest = {
  assignmentId?: string;
  format?: string;
};
type ExportGradebookResponse = {
  text?: string;
};
type LinkHolder = {
  student?: string;
  site?: string;
  siteId?: string;
};
type CreateLinksRequest = {
  assignmentId?: string;
  holders?: LinkHolder[];
};
type CreateLinksResponse = {
  tokens?: string[];
  pagesUrl?: string;
  openToAll?: boolean;
};
type RevokeLinksRequest = {
  assignmentId?: string;
  students?: string[];
  all?: boolean;
};
type RevokeLinksResponse = {
  revoked?: number[];
};
type GetLinkRequest = {
};
type GetLinkResponse = {
  assignmentId: string;
  student: string;
  maxPoints?: number;
  due?: string;
  close?: string;
  latePenalty?: number;
  counts?: MarkingCounts;
  attemptsLeft?: number;
  languages?: GetLinkResponseChoice[];
};
type GetLinkResponseChoice = {
  title: string;
  suffixes: string[];
};
type Job = {
  lease?: string;
  leaseDuration?: string;
  assignmentId?: string;
  submissionId?: string;
  files?: FileMessage[];
  settings?: RunSettings;
  rules?: Rules;
  runAlone?: boolean;
  choice?: StudentSettings;
};
type ClaimSubmissionRequest = {
  worker?: string;
  languages?: string[];
  reservedOnly?: boolean;
  wait?: string;
  assignmentId?: string;
};
type ClaimSubmissionResponse = {
  job?: Job;
};
type ListInputsRequest = {
  lease?: string;
  pageToken?: string;
  toolchain?: string;
};
type ListInputsResponse = {
  inputs?: ListInputsResponseInput[];
  nextPageToken?: string;
};
type ListInputsResponseInput = {
  id?: string;
  text?: string;
  stopGroup?: string;
  shown?: boolean;
};
type GetBuildRequest = {
  lease?: string;
  toolchain?: string;
};
type GetBuildResponse = {
  files?: FileMessage[];
};
type PutBuildRequest = {
  lease?: string;
  toolchain?: string;
  files?: FileMessage[];
};
type PutBuildResponse = {
};
type RenewLeaseRequest = {
  lease?: string;
};
type RenewLeaseResponse = {
};
type ReportAttemptsRequest = {
  lease?: string;
  runs?: ReportAttemptsRequestRun[];
  outcome?: ReportAttemptsRequestOutcome;
  fault?: string;
  compilerMessages?: string;
  toolchain?: string;
  endsTurn?: boolean;
};
type ReportAttemptsRequestOutcome = 'OUTCOME_UNSPECIFIED' | 'OUTCOME_FINISHED' | 'OUTCOME_RELEASED' | 'OUTCOME_FAULT' | 'OUTCOME_GIVEN_UP';
type ReportAttemptsRequestRun = {
  inputId?: string;
  attempt?: Attempt;
};
type ReportAttemptsResponse = {
  gaveWay?: boolean;
};
type Requests = {
  SubmitCases: SubmitCasesRequest;
  GetBatch: GetBatchRequest;
  ListBatches: ListBatchesRequest;
  GetCaseResult: GetCaseResultRequest;
  ListCaseResults: ListCaseResultsRequest;
  DiagnoseBatch: DiagnoseBatchRequest;
  CancelBatch: CancelBatchRequest;
  DeleteBatch: DeleteBatchRequest;
  Judge: JudgeRequest;
  Explain: ExplainRequest;
  PutAssignment: PutAssignmentRequest;
  GetAssignment: GetAssignmentRequest;
  ListAssignments: ListAssignmentsRequest;
  DeleteAssignment: DeleteAssignmentRequest;
  CreateSubmission: CreateSubmissionRequest;
  GetSubmission: GetSubmissionRequest;
  GetFeedback: GetFeedbackRequest;
  ListSubmissions: ListSubmissionsRequest;
  GetGradebook: GetGradebookRequest;
  GetStudent: GetStudentRequest;
  UpdateStudent: UpdateStudentRequest;
  FreeSpace: FreeSpaceRequest;
  Rejudge: RejudgeRequest;
  ListEvents: ListEventsRequest;
  GetBatchMarks: GetBatchMarksRequest;
  ExportGradebook: ExportGradebookRequest;
  CreateLinks: CreateLinksRequest;
  RevokeLinks: RevokeLinksRequest;
  GetLink: GetLinkRequest;
  ClaimSubmission: ClaimSubmissionRequest;
  ListInputs: ListInputsRequest;
  GetBuild: GetBuildRequest;
  PutBuild: PutBuildRequest;
  RenewLease: RenewLeaseRequest;
  ReportAttempts: ReportAttemptsRequest;
};
type Replies = {
  SubmitCases: SubmitCasesResponse;
  GetBatch: GetBatchResponse;
  ListBatches: ListBatchesResponse;
  GetCaseResult: GetCaseResultResponse;
  ListCaseResults: ListCaseResultsResponse;
  DiagnoseBatch: DiagnoseBatchResponse;
  CancelBatch: CancelBatchResponse;
  DeleteBatch: DeleteBatchResponse;
  Judge: JudgeResponse;
  Explain: ExplainResponse;
  PutAssignment: PutAssignmentResponse;
  GetAssignment: GetAssignmentResponse;
  ListAssignments: ListAssignmentsResponse;
  DeleteAssignment: DeleteAssignmentResponse;
  CreateSubmission: CreateSubmissionResponse;
  GetSubmission: GetSubmissionResponse;
  GetFeedback: GetFeedbackResponse;
  ListSubmissions: ListSubmissionsResponse;
  GetGradebook: GetGradebookResponse;
  GetStudent: GetStudentResponse;
  UpdateStudent: UpdateStudentResponse;
  FreeSpace: FreeSpaceResponse;
  Rejudge: RejudgeResponse;
  ListEvents: ListEventsResponse;
  GetBatchMarks: GetBatchMarksResponse;
  ExportGradebook: ExportGradebookResponse;
  CreateLinks: CreateLinksResponse;
  RevokeLinks: RevokeLinksResponse;
  GetLink: GetLinkResponse;
  ClaimSubmission: ClaimSubmissionResponse;
  ListInputs: ListInputsResponse;
  GetBuild: GetBuildResponse;
  PutBuild: PutBuildResponse;
  RenewLease: RenewLeaseResponse;
  ReportAttempts: ReportAttemptsResponse;
};
