#ifndef BLIZZARD_CODES_H_
#define BLIZZARD_CODES_H_

#include <string_view>

// Every error and warning code. Programs depend on these strings: add to them,
// never change one. docs/rules.md explains each.
namespace blizzard::codes {

// The puzzle is invalid.
inline constexpr std::string_view kBadSize = "bad_size";
inline constexpr std::string_view kBadSpellCount = "bad_spell_count";
inline constexpr std::string_view kBadCellCount = "bad_cell_count";
inline constexpr std::string_view kBadMarble = "bad_marble";
inline constexpr std::string_view kCentreFilled = "centre_filled";
inline constexpr std::string_view kBadDirection = "bad_direction";
inline constexpr std::string_view kBadDistance = "bad_distance";

// The text does not spell a puzzle.
inline constexpr std::string_view kNoCase = "no_case";
inline constexpr std::string_view kNotAnInteger = "not_an_integer";
inline constexpr std::string_view kBadHeader = "bad_header";
inline constexpr std::string_view kBadRow = "bad_row";
inline constexpr std::string_view kBadSpell = "bad_spell";
inline constexpr std::string_view kMissingCells = "missing_cells";
inline constexpr std::string_view kMissingSpells = "missing_spells";
inline constexpr std::string_view kExtraNumbers = "extra_numbers";
inline constexpr std::string_view kBadCaseCount = "bad_case_count";
inline constexpr std::string_view kTooLarge = "too_large";

// The case has a score, but is not as the contest guarantees.
inline constexpr std::string_view kGap = "gap";
inline constexpr std::string_view kRunOfFour = "run_of_four";
inline constexpr std::string_view kStrikePastEdge = "strike_past_edge";
inline constexpr std::string_view kNoSpells = "no_spells";
inline constexpr std::string_view kLargeBoard = "large_board";
inline constexpr std::string_view kManySpells = "many_spells";
inline constexpr std::string_view kSkippedText = "skipped_text";

// Answer files and a solution's output.
inline constexpr std::string_view kNoAnswer = "no_answer";
inline constexpr std::string_view kNoInput = "no_input";
inline constexpr std::string_view kBadAnswer = "bad_answer";
inline constexpr std::string_view kExtraAnswers = "extra_answers";
inline constexpr std::string_view kAnswersDisagree = "answers_disagree";
inline constexpr std::string_view kWrongAnswerFile = "wrong_answer_file";
inline constexpr std::string_view kBadOutput = "bad_output";

// Problems that are judged by answer files.
inline constexpr std::string_view kOutputDiffers = "output_differs";
inline constexpr std::string_view kRejected = "rejected";
inline constexpr std::string_view kByteOrderMark = "byte_order_mark";

// The case did not reach the engine.
inline constexpr std::string_view kUnreadable = "unreadable";
inline constexpr std::string_view kBadJson = "bad_json";
inline constexpr std::string_view kBadField = "bad_field";
inline constexpr std::string_view kJudgeFailed = "judge_failed";

}  // namespace blizzard::codes

#endif  // BLIZZARD_CODES_H_
