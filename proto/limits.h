#ifndef BLIZZARD_PROTO_LIMITS_H_
#define BLIZZARD_PROTO_LIMITS_H_

#include <cstddef>
#include <cstdint>

// The limits that the schema's comments state. The server enforces them, and the client keeps
// within them.
namespace blizzard {

inline constexpr int kMaxCasesPerMessage = 1000;
inline constexpr size_t kMaxMessageBytes = size_t{4} << 20;
inline constexpr int64_t kMaxUploadBytes = int64_t{2} << 30;

// What one call may send, and its archives unpack to.
inline constexpr int64_t kMaxSentBytes = int64_t{8} << 30;
inline constexpr size_t kMaxRosterBytes = size_t{16} << 20;
inline constexpr int kMaxGenerated = 1'000'000;

inline constexpr int kMaxCasesPerBatch = 10'000'000;
inline constexpr size_t kMaxBatchIdBytes = 128;
inline constexpr size_t kMaxLabels = 16;
inline constexpr size_t kMaxLabelKeyBytes = 64;
inline constexpr size_t kMaxLabelValueBytes = 256;

inline constexpr size_t kMaxResultBytes = 4000;
inline constexpr size_t kMaxNameBytes = 512;
inline constexpr size_t kMaxFileBytes = 256;
inline constexpr size_t kMaxCodeBytes = 32;
inline constexpr size_t kMaxDiagnosticBytes = 200;
inline constexpr size_t kMaxStandardErrorBytes = 512;
inline constexpr size_t kMaxDifferenceBytes = 64;
inline constexpr size_t kMaxCheckerMessageBytes = 512;
inline constexpr size_t kMaxLocationFileBytes = 64;
inline constexpr size_t kMaxLocationCauseBytes = 80;

inline constexpr size_t kMaxAssignmentIdBytes = 64;
inline constexpr size_t kMaxAssignmentLabels = 12;
inline constexpr int kMaxTests = 100'000;
inline constexpr size_t kMaxTestTextBytes = size_t{256} << 20;
inline constexpr int64_t kMaxContentBytes = int64_t{256} << 20;   // One input or answer.
inline constexpr int64_t kMaxAllContentBytes = int64_t{2} << 30;  // All of an assignment's.
inline constexpr size_t kExcerptBytes = 4096;  // What a stored Content has of a longer file.
inline constexpr int kMaxListedTests = 2000;
inline constexpr size_t kMaxStudentBytes = 1024;
inline constexpr int kMaxSubmittedFiles = 256;
inline constexpr size_t kMaxSubmittedBytes = 4'000'000;
inline constexpr size_t kMaxSubmittedNameBytes = 1024;
inline constexpr size_t kMaxReviewBytes = 1000;
inline constexpr size_t kMaxReasonBytes = 1000;
inline constexpr size_t kMaxSiteIdBytes = 256;
inline constexpr size_t kMaxTitleBytes = 200;
inline constexpr size_t kMaxStatementBytes = size_t{8} << 20;
inline constexpr size_t kMaxTrialInputBytes = 64 << 10;
inline constexpr size_t kMaxSettingsBytes = 64'000;
inline constexpr int kLevelsToSettings = 4;  // How far above some of a problem's tests they may be.
inline constexpr size_t kMaxGroupNameBytes = 64;
inline constexpr int kMaxGroupPoints = 1'000'000;
inline constexpr double kMaxTolerance = 1e9;
inline constexpr int kMaxSeconds = 86'400;
inline constexpr int kUsualMemoryMib = 1024;
inline constexpr int kUsualOutputMib = 8;
inline constexpr int kUsualProgramMib = 64;
inline constexpr int kMaxMemoryMib = 1 << 20;
inline constexpr int kMaxOutputMib = 1024;
inline constexpr int kMaxProgramMib = 256;
inline constexpr size_t kMaxCompilerMessageBytes = 16 << 10;
inline constexpr int kMaxWaitingForStudent = 10;
inline constexpr int kMaxSubmissionsOfStudent = 1000;
inline constexpr int kMaxFailedLeases = 5;
inline constexpr size_t kMaxExportBytes = size_t{64} << 20;

// What the service reads of one source file. The client sends a byte more, to show a longer one.
inline constexpr size_t kMaxSourceBytes = size_t{4} << 20;

// How the error ends for a digest that the server no longer has. The client then does so.
inline constexpr const char* kUploadAgain = "upload it again";

// What our own clients take in one reply. A page with 20 of the longest replays fits.
inline constexpr int kMaxReportPartBytes = 1 << 30;

// Where a page of large entries ends.
inline constexpr size_t kPageOfEntriesBytes = size_t{1} << 20;

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_LIMITS_H_
