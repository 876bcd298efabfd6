#ifndef BLIZZARD_ENGINE_LAB_WATCH_RECORDING_H_
#define BLIZZARD_ENGINE_LAB_WATCH_RECORDING_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace blizzard::lab {

// Where in its own source a program is.
struct Place {
  std::string function;
  std::string file;
  int line = 0;
};

// What a tracer has seen a program do, in any language. It prints a line for each event:
//
//   call FUNCTION FILE     a function of the program's own starts
//   line NUMBER            it is about to run that line
//   set DEPTH NAME VALUE   what has just run has changed a variable
//   return                 the function ends
//   end                    the program ends; without this, the tracer has stopped it
//
// DEPTH is 0 for a global variable, or else counts the calls from 1. A VALUE is a number or lists
// of them, as in [[1 2] [3]]. A list may lack its end, and lacks any zeros there. An object in a
// list stands for its numbers. The variable "return" is a function's result. A list that several
// variables refer to is shown under the outermost of them.
struct Recording {
  struct Call {
    std::string function;
    std::string file;
    int parent = -1;
    int began = 0;  // Its first step, and the one after its last.
    int ended = INT32_MAX;
    std::vector<int> variables;
  };

  // A line that runs, or that goes on once a call has returned.
  struct Step {
    int call = 0;
    int line = 0;
    int returned = -1;  // That call.
  };

  struct Value {
    enum class Shape : uint8_t { kNumber, kList, kRows };

    int step = 0;  // That wrote it.
    Shape shape = Shape::kNumber;
    std::vector<std::vector<int>> rows;  // A number or a list has one.

    // 0 outside it.
    int At(int row, int column) const;
  };

  // Each call has its own.
  struct Variable {
    std::string name;
    std::string key;  // The same in every call of its function, and in every recording.
    int call = 0;
    std::vector<Value> values;

    bool is_result() const { return name == "return" || name.starts_with("return'"); }
  };

  // A program can print anything here, so lines that make no sense are skipped, and it is cut off
  // where calls nest hundreds deep.
  static Recording Parse(std::string_view text);

  Place PlaceOf(int step) const;

  // Whether `call` is `outer`, or is made during it.
  bool IsWithin(int call, int outer) const;

  // If the tracer has stopped the program, the first line of the loop that it was going round.
  std::optional<Place> EndlessLoop() const;

  // The first of each stands for the start of the program, and has the global variables.
  std::vector<Call> calls = {{}};
  std::vector<Step> steps = {{}};
  std::vector<Variable> variables;
  bool ended = false;
};

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_WATCH_RECORDING_H_
