// The messages of proto/blizzard/v1 as protobuf's JSON has them, as far as the pages read them.
// That JSON leaves out a field that is 0, false or empty, and writes 64-bit numbers as strings.

interface Diagnostic { message?: string; line?: number; count?: number; inAnswerFile?: boolean }
interface RunFigures {
  cpuSeconds?: number; peakMemoryKib?: number; exitCode?: number; signal?: number;
  standardError?: string; exceeded?: string; allowed?: number;
  location?: {file?: string; line?: number; cause?: string};
}
interface CaseResult {
  index: number; name?: string; verdict: string; score?: number; claimed?: number;
  error?: Diagnostic; warnings?: Diagnostic[]; run?: RunFigures;
  source?: {file?: string; answerFile?: string; group?: string};
}
interface Case { text?: string; attempt?: {output?: string} }

interface Wording { mistake?: string; fix?: string }
interface Mistake { name: string; advice?: string; wordings?: Record<string, Wording> }
interface Diagnosis { mistakes?: Mistake[]; together?: Mistake[]; setup?: Mistake }

interface Frame {
  spell?: number; phase: string; wave?: number; board: {size: number; cells: string};
  removed?: number[]; score?: string; crashed?: boolean; keptOffBoard?: number;
}
interface Spell { direction: string; distance: number }
interface ExplainResponse {
  result: CaseResult; steps?: {right: Frame; wrong?: Frame}[]; stepCount?: number;
  mistake?: Mistake; firstDifference?: number; input?: string; spells?: Spell[]; rules?: string;
  attempted?: boolean;
}

interface Batch {
  id?: string; labels?: Record<string, string>; state?: string; caseCount?: number;
  verdictCounts?: {verdict: string; count: number}[]; warnedCount?: number;
  createTime?: string; updateTime?: string; endTime?: string;
  assignmentId?: string; submissionId?: string; student?: string;
}

interface Assignment {
  id: string; revision?: number; testCount?: number; maxPoints?: number; studentCount?: number;
  submissionCount?: number; waitingCount?: number; regradingCount?: number; updateTime?: string;
  marking?: {due?: string};
}
interface GroupPoints {
  name?: string; points?: number; maxPoints?: number; scoring?: string; passed?: number;
  total?: number; failures?: {verdict: string; tests: number}[];
}
interface Review { code: string; message?: string }
interface Submission {
  id?: string; assignmentId?: string; student: string; state: string; note?: string;
  language?: string; createTime?: string; endTime?: string; regrading?: boolean; revision?: number;
  points?: number; maxPoints?: number; previousPoints?: number; previousMaxPoints?: number;
  batchId?: string; diagnosis?: Diagnosis; verdicts?: string[]; groups?: GroupPoints[];
  late?: boolean; lateDeduction?: number; review?: Review; regradeFailed?: boolean;
  cpuSeconds?: number; peakMemoryKib?: number; counts?: boolean; toolchain?: string;
  overridden?: boolean; moved?: boolean; latestId?: string;
}
interface ClassSummary {
  revision?: number; testCount?: number; studentCount?: number; gradedCount?: number;
  fullMarksCount?: number; tests?: {name?: string; failed?: number; failureRate?: number}[];
  spread?: {points?: number; students: number}[]; meanPoints?: number; medianPoints?: number;
  mistakes?: {mistake: Mistake; students: number}[]; maxPoints?: number;
  differingToolchains?: {language: string; toolchain: string; students: number}[];
}
interface Gradebook {
  rows?: Submission[]; nextPageToken?: string; summary: ClassSummary; assignment: Assignment;
}
interface SourceFile { name: string; content?: string }

interface FeedbackRun { input?: string; output?: string; result: CaseResult }
interface Feedback {
  student?: string; points?: number; maxPoints?: number; groups?: GroupPoints[];
  allTests?: GroupPoints; late?: boolean; lateDeduction?: number; review?: Review;
  compilerMessages?: string; diagnosis?: Diagnosis; visibleTests?: FeedbackRun[];
  visibleTestsOmitted?: number; failingBoard?: FeedbackRun; overridden?: boolean;
}
interface GetFeedbackResponse { feedback: Feedback; replay?: ExplainResponse }
interface GetLinkResponse {
  assignmentId: string; student: string; maxPoints?: number; due?: string; latePenalty?: number;
  close?: string; counts?: string; attemptsLeft?: number;
  languages?: {title: string; suffixes: string[]}[];
}

/** Each method's reply. */
interface Replies {
  Explain: ExplainResponse;
  GetBatch: {batch: Batch; supersededBy?: string};
  ListBatches: {batches?: Batch[]; nextPageToken?: string};
  GetCaseResult: {result: CaseResult; input?: Case};
  ListCaseResults: {results?: CaseResult[]; nextPageToken?: string};
  DiagnoseBatch: {diagnosis?: Diagnosis};
  GetAssignment: {assignment: Assignment};
  ListAssignments: {assignments?: Assignment[]; nextPageToken?: string};
  CreateSubmission: {submission: Submission; unchanged?: boolean};
  GetSubmission: {submission: Submission; files?: SourceFile[]};
  GetFeedback: GetFeedbackResponse;
  ListSubmissions: {submissions?: Submission[]; nextPageToken?: string; row?: Submission};
  GetGradebook: Gradebook;
  ExportGradebook: {text?: string};
  GetLink: GetLinkResponse;
}

/** What an element may be given as its content. */
type Content = Node | string | false | null | undefined | Content[];
