#include "service/store/sql/schema.h"

#include <absl/strings/str_replace.h>

#include <string>

namespace blizzard::store {
namespace {

using Statements = std::vector<std::string>;

// Times are milliseconds since 1970. States and verdicts are the schema's numbers.
Statements Version1(const Dialect& dialect) {
  Statements statements = {
      "CREATE TABLE schema_version (version INTEGER NOT NULL)",
      "INSERT INTO schema_version VALUES (0)",

      // `record` is a v1.Batch; the other columns repeat what queries need. A deleted
      // batch has no id and state 0 until its rows are purged.
      R"(CREATE TABLE batches (
           key $KEY,
           owner TEXT NOT NULL,
           id TEXT,
           state INTEGER NOT NULL,
           updated BIGINT NOT NULL,
           waiting INTEGER NOT NULL DEFAULT 0,
           record $BLOB NOT NULL,
           UNIQUE (owner, id)))",
      "CREATE INDEX batches_by_owner ON batches (owner, key)",
      "CREATE INDEX batches_by_state ON batches (state, updated)",
      "CREATE INDEX batches_waiting ON batches (owner, waiting) WHERE waiting > 0",

      // Written once. stored_cases.h has the format of `cases`.
      R"(CREATE TABLE chunks (
           batch BIGINT NOT NULL,
           first_index INTEGER NOT NULL,
           case_count INTEGER NOT NULL,
           cases $BLOB NOT NULL,
           PRIMARY KEY (batch, first_index)))",

      // The chunks that are not judged yet.
      R"(CREATE TABLE queue (
           batch BIGINT NOT NULL,
           first_index INTEGER NOT NULL,
           case_count INTEGER NOT NULL,
           turn BIGINT NOT NULL,
           queued BIGINT NOT NULL,
           leased_until BIGINT NOT NULL DEFAULT 0,
           leases INTEGER NOT NULL DEFAULT 0,
           PRIMARY KEY (batch, first_index)) $CLUSTERED)",
      "CREATE INDEX queue_by_turn ON queue (turn, batch)",

      // `result` is a v1.CaseResult, or NULL or empty while the verdict is pending. Cancelling
      // leaves these rows alone: in a cancelled batch, pending means cancelled.
      R"(CREATE TABLE cases (
           batch BIGINT NOT NULL,
           case_index INTEGER NOT NULL,
           name $BLOB NOT NULL,
           verdict INTEGER NOT NULL,
           result $BLOB,
           PRIMARY KEY (batch, case_index)) $CLUSTERED)",
      "CREATE INDEX cases_by_name ON cases (batch, name, case_index)",
      "CREATE INDEX cases_by_verdict ON cases (batch, verdict, case_index)",
  };
  // The cases are packed already, and compressing them would only slow their storing.
  if (dialect.compresses_blobs) {
    statements.emplace_back("ALTER TABLE chunks ALTER cases SET STORAGE EXTERNAL");
  }
  return statements;
}

// No step rewrites the cases, so this is quick and needs little room.
Statements Version2(const Dialect& dialect) {
  Statements statements = {
      // See checksum.h. The batches that are stored already get theirs in the background.
      "ALTER TABLE batches ADD checksum INTEGER",
      "ALTER TABLE cases ADD checksum INTEGER",
      "CREATE TABLE without_checksums (batch BIGINT PRIMARY KEY, next_index INTEGER NOT NULL)",
      "INSERT INTO without_checksums SELECT key, 0 FROM batches",

      "ALTER TABLE queue ADD owner TEXT NOT NULL DEFAULT ''",
      "UPDATE queue SET owner = COALESCE((SELECT owner FROM batches WHERE key = batch), '')",
      "DROP INDEX queue_by_turn",
      "CREATE INDEX queue_by_turn ON queue (owner, turn, batch)",
  };
  if (!dialect.lock_schema.empty()) {  // See postgres.cc.
    statements.emplace_back("CREATE TABLE reserve (filler INTEGER) WITH (fillfactor = 10)");
  }
  return statements;
}

// Grading, and the search for batches. In these tables and columns, times are microseconds. Each
// `record` ends with a checksum, as in checksum.h.
Statements Version3() {
  return {
      // See batch_index.cc.
      "ALTER TABLE batches ADD created BIGINT",
      "DROP INDEX batches_by_owner",
      "CREATE INDEX batches_by_owner ON batches (owner, state, created, key)",
      R"(CREATE TABLE batch_terms (
           term $BLOB NOT NULL,
           created BIGINT NOT NULL,
           batch BIGINT NOT NULL,
           PRIMARY KEY (term, created, batch)) $CLUSTERED)",
      // Set in a submission's batch.
      "ALTER TABLE batches ADD assignment BIGINT",
      "CREATE INDEX batches_by_assignment ON batches (assignment) WHERE assignment IS NOT NULL",

      // `record` is a v1.Assignment. A deleted one has no id and is idle since 0 until its rows are
      // purged. While submissions wait, that time is the largest possible, so that it never
      // expires.
      R"(CREATE TABLE assignments (
           key $KEY,
           owner TEXT NOT NULL,
           id TEXT,
           idle_since BIGINT NOT NULL,
           record $BLOB NOT NULL,
           UNIQUE (owner, id)))",
      "CREATE INDEX assignments_by_owner ON assignments (owner, key)",
      "CREATE INDEX assignments_by_idle ON assignments (idle_since)",

      // `record` is a v1.PutAssignmentRequest with the tests that count. `published` is when the
      // gradebook began to show the revision, if it ever did.
      R"(CREATE TABLE revisions (
           assignment BIGINT NOT NULL,
           revision INTEGER NOT NULL,
           published BIGINT,
           fingerprint TEXT NOT NULL,
           record $BLOB NOT NULL,
           PRIMARY KEY (assignment, revision)))",

      // See stored_cases.h.
      R"(CREATE TABLE tests (
           assignment BIGINT NOT NULL,
           digest TEXT NOT NULL,
           packed $BLOB NOT NULL,
           PRIMARY KEY (assignment, digest)))",

      // `latest` is the student's last submission, or 0. `version` is the highest N of their
      // batches ID/STUDENT~N.
      R"(CREATE TABLE students (
           assignment BIGINT NOT NULL,
           student $BLOB NOT NULL,
           latest INTEGER NOT NULL,
           batch TEXT NOT NULL DEFAULT '',
           failed INTEGER NOT NULL DEFAULT 0,
           version INTEGER NOT NULL DEFAULT 0,
           PRIMARY KEY (assignment, student)) $CLUSTERED)",

      // Both are written once. The records are a marks.HandIn, and the files in a
      // v1.CreateSubmissionRequest.
      R"(CREATE TABLE submissions (
           assignment BIGINT NOT NULL,
           submission INTEGER NOT NULL,
           student $BLOB NOT NULL,
           created BIGINT NOT NULL,
           files_digest TEXT NOT NULL,
           record $BLOB NOT NULL,
           PRIMARY KEY (assignment, submission)))",
      "CREATE INDEX submissions_by_student ON submissions (assignment, student, submission)",
      R"(CREATE TABLE sources (
           assignment BIGINT NOT NULL,
           submission INTEGER NOT NULL,
           record $BLOB NOT NULL,
           PRIMARY KEY (assignment, submission)))",

      // What each call of CreateSubmission with a request id has returned.
      R"(CREATE TABLE requests (
           assignment BIGINT NOT NULL,
           student $BLOB NOT NULL,
           request_id $BLOB NOT NULL,
           submission INTEGER NOT NULL,
           PRIMARY KEY (assignment, student, request_id)) $CLUSTERED)",

      // Written once, each time that a submission's grading ends. `record` is a marks.Outcome.
      R"(CREATE TABLE results (
           assignment BIGINT NOT NULL,
           submission INTEGER NOT NULL,
           ended BIGINT NOT NULL,
           revision INTEGER NOT NULL,
           record $BLOB NOT NULL,
           PRIMARY KEY (assignment, submission, ended)))",
      "CREATE INDEX results_by_time ON results (assignment, ended)",

      // `record` is a v1.Attempt.
      R"(CREATE TABLE runs (
           assignment BIGINT NOT NULL,
           program TEXT NOT NULL,
           input TEXT NOT NULL,
           disturbed BIGINT NOT NULL,
           record $BLOB NOT NULL,
           PRIMARY KEY (assignment, program, input)) $CLUSTERED)",

      // `program` is a submission's program_digest, and `record` a v1.GetBuildResponse.
      R"(CREATE TABLE builds (
           assignment BIGINT NOT NULL,
           program TEXT NOT NULL,
           toolchain TEXT NOT NULL,
           record $BLOB NOT NULL,
           PRIMARY KEY (assignment, program, toolchain)))",

      // See job_queue.h.
      R"(CREATE TABLE jobs (
           assignment BIGINT NOT NULL,
           submission INTEGER NOT NULL,
           owner TEXT NOT NULL,
           student $BLOB NOT NULL,
           version INTEGER NOT NULL,
           regrade INTEGER NOT NULL,
           queued BIGINT NOT NULL,
           queue TEXT NOT NULL,
           turn INTEGER NOT NULL,
           since BIGINT NOT NULL,
           workers_queue TEXT NOT NULL,
           language TEXT NOT NULL DEFAULT '',
           lease BIGINT NOT NULL DEFAULT 0,
           leased_until BIGINT NOT NULL DEFAULT 0,
           revision INTEGER NOT NULL DEFAULT 0,
           worker TEXT NOT NULL DEFAULT '',
           failures INTEGER NOT NULL DEFAULT 0,
           fault TEXT NOT NULL DEFAULT '',
           PRIMARY KEY (assignment, submission)) $CLUSTERED)",
      "CREATE INDEX jobs_by_turn ON jobs (queue, owner, turn, since, submission)",

      // `owner` is empty for a worker that serves all. `languages` is like ",c,cpp,".
      R"(CREATE TABLE workers (
           owner TEXT NOT NULL,
           name TEXT NOT NULL,
           languages TEXT NOT NULL,
           alive_until BIGINT NOT NULL,
           PRIMARY KEY (owner, name)) $CLUSTERED)",
  };
}

// Students' links. `digest` is a token's hash, and `record` a v1.LinkHolder.
Statements Version4() {
  return {R"(CREATE TABLE links (
           digest TEXT PRIMARY KEY,
           assignment BIGINT NOT NULL,
           student $BLOB NOT NULL,
           record $BLOB NOT NULL) $CLUSTERED)",
          "CREATE INDEX links_by_student ON links (assignment, student)"};
}

// Facts apart from marks. A result now has only what the runs have shown, and marks::MarkStudent
// ignores the points in an earlier one.
Statements Version5() {
  return {
      // `record` is a v1.Event. `student` is empty if it concerns the whole class.
      R"(CREATE TABLE events (
           assignment BIGINT NOT NULL,
           event INTEGER NOT NULL,
           student $BLOB NOT NULL,
           record $BLOB NOT NULL,
           PRIMARY KEY (assignment, event)))",
      "CREATE INDEX events_by_student ON events (assignment, student, event)",
      "ALTER TABLE revisions DROP COLUMN fingerprint",

      // `imported` is the submission that the student's files were when a folder was last read.
      "ALTER TABLE students ADD imported INTEGER NOT NULL DEFAULT 0",
      "ALTER TABLE students DROP COLUMN batch",
      "ALTER TABLE students DROP COLUMN failed",

      "ALTER TABLE results ADD student $BLOB",
      R"(UPDATE results SET student = (SELECT student FROM submissions
           WHERE submissions.assignment = results.assignment
             AND submissions.submission = results.submission))",
      "CREATE INDEX results_by_student ON results (assignment, student, ended)",

      // See service/jobs/held_job.h. The runs that are stored already form the set ''.
      "ALTER TABLE results ADD run_set TEXT NOT NULL DEFAULT ''",
      R"(CREATE TABLE run_sets (
           assignment BIGINT NOT NULL,
           program TEXT NOT NULL,
           run_set TEXT NOT NULL,
           PRIMARY KEY (assignment, program, run_set)) $CLUSTERED)",
      "DELETE FROM runs WHERE disturbed > 0",
      "ALTER TABLE runs DROP COLUMN disturbed",

      "ALTER TABLE jobs ADD run_set TEXT NOT NULL DEFAULT ''",
      "ALTER TABLE jobs ADD finds_board INTEGER NOT NULL DEFAULT 0",
      "CREATE INDEX jobs_by_student ON jobs (student, assignment)",

      // A worker gets a failed job again if it has the language, and its `since` is later than the
      // job's `retry_after`. A worker's `since` is when it began to offer its languages.
      R"(CREATE TABLE failed_jobs (
           assignment BIGINT NOT NULL,
           submission INTEGER NOT NULL,
           owner TEXT NOT NULL,
           student $BLOB NOT NULL,
           language TEXT NOT NULL,
           retry_after BIGINT NOT NULL,
           PRIMARY KEY (assignment, submission)) $CLUSTERED)",
      "ALTER TABLE workers ADD since BIGINT NOT NULL DEFAULT 0",
  };
}

// Quotas, uploads, courses, and one kind of lease.
Statements Version6(const Dialect& dialect) {
  Statements statements = {
      // See disk_use.h. Of what is stored already, only the large parts are counted.
      "ALTER TABLE batches ADD bytes BIGINT NOT NULL DEFAULT 0",
      "ALTER TABLE assignments ADD bytes BIGINT NOT NULL DEFAULT 0",
      "ALTER TABLE submissions ADD bytes BIGINT NOT NULL DEFAULT 0",
      R"(UPDATE batches SET bytes = (SELECT COALESCE(SUM(length(cases) + 200 * case_count), 0)
           FROM chunks WHERE batch = key) WHERE assignment IS NULL)",
      R"(UPDATE assignments SET bytes =
           (SELECT COALESCE(SUM(length(packed)), 0) FROM tests WHERE assignment = key) +
           (SELECT COALESCE(SUM(length(builds.record)), 0) FROM builds WHERE assignment = key))",
      R"(UPDATE submissions SET bytes = COALESCE((SELECT length(sources.record) FROM sources
           WHERE sources.assignment = submissions.assignment
             AND sources.submission = submissions.submission), 0))",
      "CREATE TABLE disk_use (owner TEXT PRIMARY KEY, bytes BIGINT NOT NULL) $CLUSTERED",
      R"(INSERT INTO disk_use SELECT owner, SUM(bytes) FROM (
           SELECT owner, id, bytes FROM batches UNION ALL
           SELECT owner, id, bytes FROM assignments UNION ALL
           SELECT owner, id, submissions.bytes FROM submissions JOIN assignments ON key = assignment
         ) AS stored WHERE id IS NOT NULL GROUP BY owner)",

      // Chunks are leased as jobs are: see leases.h. So `leased_until` is now in microseconds.
      "ALTER TABLE queue ADD lease BIGINT NOT NULL DEFAULT 0",
      "ALTER TABLE queue RENAME COLUMN leases TO failures",
      R"(UPDATE queue SET lease = 1, failures = failures - 1, leased_until = leased_until * 1000
           WHERE failures > 0)",

      // The two ids name what last read it. A deleted upload has no digest, and was last used at 0,
      // until its pieces are purged. `kept` counts its rows in `test_files`, which keep it for
      // good.
      R"(CREATE TABLE uploads (
           key $KEY,
           owner TEXT NOT NULL,
           digest TEXT,
           size BIGINT NOT NULL,
           stored BIGINT NOT NULL DEFAULT 0,
           bytes BIGINT NOT NULL DEFAULT 0,
           used BIGINT NOT NULL,
           kept INTEGER NOT NULL DEFAULT 0,
           batch_id TEXT NOT NULL DEFAULT '',
           assignment_id TEXT NOT NULL DEFAULT '',
           UNIQUE (owner, digest, size)))",
      "CREATE INDEX uploads_by_use ON uploads (used) WHERE kept = 0",
      "CREATE INDEX uploads_by_batch ON uploads (batch_id, owner)",
      "CREATE INDEX uploads_by_assignment ON uploads (assignment_id, owner)",

      // The uploads that hold an assignment's large inputs and answers, of any revision.
      R"(CREATE TABLE test_files (
           assignment BIGINT NOT NULL,
           digest TEXT NOT NULL,
           upload BIGINT NOT NULL,
           PRIMARY KEY (assignment, digest)) $CLUSTERED)",
      // `record` is a marks.StoredRoster, and `version` grows with each.
      R"(CREATE TABLE rosters (
           owner TEXT PRIMARY KEY,
           version BIGINT NOT NULL,
           record $BLOB NOT NULL))",

      // A link to a whole course has the assignment 0.
      "ALTER TABLE links ADD owner TEXT NOT NULL DEFAULT ''",
      R"(UPDATE links
           SET owner = COALESCE((SELECT owner FROM assignments WHERE key = assignment), ''))",
      "CREATE INDEX links_by_owner ON links (owner, student)",

      // See trials.h. `record` is a marks.Trial.
      R"(CREATE TABLE trials (
           assignment BIGINT NOT NULL,
           number INTEGER NOT NULL,
           student $BLOB NOT NULL,
           record $BLOB NOT NULL,
           PRIMARY KEY (assignment, number),
           UNIQUE (assignment, student)))",

      // `packed` is as in packing.h, and ends with a checksum.
      R"(CREATE TABLE upload_pieces (
           upload BIGINT NOT NULL,
           start BIGINT NOT NULL,
           packed $BLOB NOT NULL,
           PRIMARY KEY (upload, start)))",
  };
  if (dialect.compresses_blobs) {
    statements.emplace_back("ALTER TABLE upload_pieces ALTER packed SET STORAGE EXTERNAL");
  }
  if (!dialect.lock_schema.empty()) {  // Earlier releases made it, with two triggers.
    statements.emplace_back("DROP FUNCTION IF EXISTS refuse_older_server CASCADE");
  }
  return statements;
}

}  // namespace

std::vector<Migration> Migrations(const Dialect& dialect) {
  std::vector<Migration> migrations = {{Version1(dialect)},
                                       {Version2(dialect)},
                                       {Version3(), IndexOlderBatches},
                                       {Version4()},
                                       {Version5(), AddHistoryToOlderAssignments},
                                       {Version6(dialect), NameStudentsOfOlderBatches}};
  for (Migration& migration : migrations) {
    for (std::string& sql : migration.statements) {
      absl::StrReplaceAll({{"$KEY", std::string(dialect.key_type)},
                           {"$BLOB", std::string(dialect.blob_type)},
                           {"$CLUSTERED", std::string(dialect.clustered)}},
                          &sql);
    }
  }
  return migrations;
}

}  // namespace blizzard::store
