#ifndef BLIZZARD_SERVICE_LOCAL_CHECK_CHECKS_H_
#define BLIZZARD_SERVICE_LOCAL_CHECK_CHECKS_H_

#include <cstdint>
#include <string>

#include "blizzard/puzzle.h"
#include "engine/bounds.h"
#include "service/files/text_file.h"

namespace blizzard::service {

// What a check found, before a protocol turns it into an exit code.
struct Finding {
  enum class Kind : uint8_t {
    kGood,
    kWrong,      // A wrong score, or an input that is not legal and clean.
    kMalformed,  // An output that is not a score for each case.
    kJuryFault,  // The check could not be made.
  };

  Kind kind;
  std::string message;  // For the jury: it may give away the answer or the input.
};

// Good only if `input` is a legal case within `bounds`, in the clean contest format, byte for byte.
// With `several`, it may be many, counted or back to back.
Finding CheckInput(TextFile& input, Rules rules, bool several, const Bounds& bounds = {});

// Checks a solution's output against the engine's scores for `input`. An invalid
// input or a wrong answer file is the jury's fault, whatever the output is. `answer` may be null.
Finding CheckOutput(TextFile& input, TextFile* answer, TextFile& output, Rules rules);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_LOCAL_CHECK_CHECKS_H_
