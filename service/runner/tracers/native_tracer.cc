// A shared library that makes a C or C++ program print its recording, as
// engine/lab/watch/recording.h describes.
//
// The compiler calls it at each function and each basic block, and it then reads the variables that
// the program's debugging information names. A debugger would need ptrace, which the sandbox
// refuses. PROGRAM.debug holds readelf's dump, and PROGRAM.files the path of each source file.

#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "service/runner/tracers/debug_info.h"
#include "service/runner/tracers/shape.h"

// NOLINTBEGIN(*-reserved-identifier, readability-identifier-naming, cert-err52-cpp,
// modernize-avoid-setjmp-longjmp, misc-no-recursion): the names are glibc's and the compiler's.
extern "C" {
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* block, size_t size);
void __libc_free(void* block);
}

namespace blizzard::tracer {
namespace {

constexpr int kMostSteps = 200'000;
constexpr size_t kMostFrames = 8;

struct Variable {
  std::string name;
  const Shape* shape;
  Location location;
  int64_t offset = 0;  // Of a field, in the variable that has it.

  // A local one has a value in this stretch of code, after the line that declares it.
  uintptr_t first_address = 0;
  uintptr_t end_address = UINTPTR_MAX;
  int64_t line = 0;
};

struct Function {
  std::string name;
  uintptr_t end_address = 0;
  bool based_on_frame_pointer = false;  // As with Clang. Otherwise on the canonical frame address.
  std::vector<Variable> variables;
};

struct Frame {
  const Function* function;
  uintptr_t start_address;
  uintptr_t base;
  uintptr_t address;  // Of what it runs now.
  std::vector<std::string> known = std::vector<std::string>(function->variables.size());
};

sigjmp_buf bad_address;
volatile bool reading = false;

// Set while this thread runs the program's code. Only the main thread is traced.
thread_local bool tracing [[gnu::tls_model("initial-exec")]] = false;

class Tracer {
 public:
  Tracer(std::FILE* dump, const std::vector<std::string>& files) : info_(dump, files) {
    for (const auto& [offset, entry] : info_.entries()) {
      if (entry.tag == "subprogram") AddFunction(entry);
      if (entry.tag == "variable" && entry.parent->tag == "compile_unit")
        AddVariable(entry, {}, globals_);
    }
    frames_.push_back({&globals_});
    dup2(STDERR_FILENO, STDOUT_FILENO);
  }

  HeapBlocks heap;

  void Enter(uintptr_t start, uintptr_t call_site, uintptr_t frame_pointer) {
    Reach(call_site - 1);
    const auto found = functions_.find(start);
    if (found == functions_.end()) return;
    const Function& function = found->second;
    frames_.push_back({&function, start,
                       function.based_on_frame_pointer ? frame_pointer : FrameAddress(call_site),
                       start});
    Print("call " + function.name + ' ' + info_.LineAt(start)->file);
  }

  void Leave(uintptr_t start) {
    if (frames_.back().start_address != start) return;
    NoteChanges();
    frames_.pop_back();
    Print("return");
  }

  void Reach(uintptr_t address) {
    Frame& frame = frames_.back();
    if (address < frame.start_address || address >= frame.function->end_address) return;
    const SourceLine* const line = info_.LineAt(address);
    if (line == nullptr) return;
    frame.address = address;
    NoteChanges();
    Print("line " + std::to_string(line->number));
    if (++steps_ < kMostSteps) return;
    Flush();
    _exit(0);
  }

  void Print(const std::string& line) { std::fputs((line + '\n').c_str(), out_); }
  void Flush() { std::fflush(out_); }

 private:
  void AddFunction(const Entry& entry) {
    const std::optional<int64_t> start = info_.Number(entry, "low_pc");
    if (!start || info_.LineAt(*start) == nullptr) return;
    // A lambda goes by the name of the function that has it.
    const Entry* named = &entry;
    for (const Entry* outer = entry.parent; outer != nullptr; outer = outer->parent) {
      if (outer->tag == "subprogram") named = outer;
    }
    if (!info_.Text(*named, "artificial").empty() || info_.Text(*named, "name").empty()) return;
    Function& function = functions_[*start];
    function.name = info_.Text(*named, "name");
    std::erase(function.name, ' ');
    function.end_address = *start + info_.Number(entry, "high_pc").value_or(0);
    function.based_on_frame_pointer =
        info_.Text(entry, "frame_base").find("DW_OP_reg") != std::string_view::npos;
    AddBlock(entry, function);
  }

  void AddBlock(const Entry& block, Function& function) {
    const std::optional<int64_t> start = info_.Number(block, "low_pc");
    for (const Entry* entry : block.children) {
      if (entry->tag == "lexical_block") AddBlock(*entry, function);
      if (!start || (entry->tag != "variable" && entry->tag != "formal_parameter")) continue;
      AddVariable(
          *entry,
          {.first_address = static_cast<uintptr_t>(*start),
           .end_address =
               static_cast<uintptr_t>(*start + info_.Number(block, "high_pc").value_or(0)),
           .line = entry->tag == "variable" ? info_.Number(*entry, "decl_line").value_or(0) : 0},
          function);
    }
  }

  void AddVariable(const Entry& entry, Variable variable, Function& function) {
    const std::optional<Location> location = Location::Parse(info_.Text(entry, "location"));
    variable.name = info_.Text(entry, "name");
    variable.shape = shapes_.Of(info_.TypeOf(entry));
    if (!location || variable.shape == nullptr || variable.name.empty() ||
        variable.name.starts_with("__") || variable.name == "this")
      return;
    variable.location = *location;
    AddParts(variable, location->in_frame ? function : globals_);
  }

  static void AddParts(const Variable& whole, Function& function) {
    if (whole.shape->kind != Shape::Kind::kRecord) return function.variables.push_back(whole);
    for (const auto& [name, offset, shape] : whole.shape->fields) {
      Variable part = whole;
      part.name += '.' + name;
      part.offset += offset;
      part.shape = shape;
      AddParts(part, function);
    }
  }

  // That of the function which will return to `call_site`.
  static uintptr_t FrameAddress(uintptr_t call_site) {
    std::pair<uintptr_t, uintptr_t> sought = {call_site, 0};
    _Unwind_Backtrace(
        [](_Unwind_Context* context, void* data) {
          auto& [site, address] = *static_cast<decltype(&sought)>(data);
          address = _Unwind_GetCFA(context);
          return _Unwind_GetIP(context) == site ? _URC_END_OF_STACK : _URC_NO_REASON;
        },
        &sought);
    return sought.second;
  }

  void NoteChanges() {
    seen_.clear();
    for (size_t depth = 0; depth < frames_.size(); ++depth) {
      if (depth > 0 && depth + kMostFrames < frames_.size()) continue;
      Frame& frame = frames_[depth];
      const SourceLine* const line = info_.LineAt(frame.address);
      for (size_t i = 0; i < frame.known.size(); ++i) {
        const Variable& variable = frame.function->variables[i];
        const bool exists =
            depth == 0 || (frame.address >= variable.first_address &&
                           frame.address < variable.end_address && line->number > variable.line);
        if (!exists || !Read(variable, frame.base) || text_ == frame.known[i]) continue;
        frame.known[i] = text_;
        Print("set " + std::to_string(depth) + ' ' + variable.name + ' ' + text_);
      }
    }
  }

  // Into text_. False if it has a bad pointer, or one to what another variable has shown.
  bool Read(const Variable& variable, uintptr_t base) {
    text_.clear();
    reading = true;
    if (sigsetjmp(bad_address, 0) != 0) return false;
    const uintptr_t address = variable.location.In(base) + variable.offset;
    const Shape::Kind kind = variable.shape->kind;
    const bool is_new =
        (kind != Shape::Kind::kPointer && kind != Shape::Kind::kLinked) ||
        seen_.insert(Location{static_cast<int64_t>(address), false, true}.In(0)).second;
    if (is_new) ValueReader{heap, base, text_, seen_}.Append(*variable.shape, address);
    reading = false;
    return is_new;
  }

  const DebugInfo info_;
  Shapes shapes_{info_};
  Function globals_;
  std::map<uintptr_t, Function> functions_;  // By the address at which each starts.
  std::vector<Frame> frames_;                // The first stands for the globals.
  std::FILE* const out_ = fdopen(dup(STDOUT_FILENO), "w");
  std::string text_;
  std::set<uintptr_t> seen_;
  int steps_ = 0;
};

Tracer* tracer = nullptr;

// What the tracer itself allocates is not the program's.
void Outside(const auto& work) {
  if (!tracing) return;
  tracing = false;
  work();
  tracing = true;
}

void* Noted(void* block, size_t size) {
  Outside([&] { tracer->heap[reinterpret_cast<uintptr_t>(block)] = static_cast<int64_t>(size); });
  return block;
}

void OnCrash(int signal) {
  if (reading) {
    reading = false;
    siglongjmp(bad_address, 1);
  }
  tracer->Flush();
  _exit(128 + signal);
}

[[gnu::constructor]] void Start() {
  const auto open = [](const char* suffix) {
    const std::string path = program_invocation_name + std::string(suffix);
    return std::unique_ptr<std::FILE, int (*)(std::FILE*)>(std::fopen(path.c_str(), "re"),
                                                           std::fclose);
  };
  const auto dump = open(".debug");
  const auto listed = open(".files");
  if (dump == nullptr || listed == nullptr) return;
  std::vector<std::string> files;
  for (std::array<char, 4096> line; std::fgets(line.data(), line.size(), listed.get()) != nullptr;)
    files.emplace_back(line.data()).pop_back();
  tracer = new Tracer(dump.get(), files);
  struct sigaction action = {};
  action.sa_handler = OnCrash;
  action.sa_flags = SA_NODEFER;
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE}) sigaction(signal, &action, nullptr);
  tracing = true;
}

[[gnu::destructor]] void End() {
  Outside([] {
    tracer->Print("end");
    tracer->Flush();
  });
}

uintptr_t Address(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

}  // namespace

extern "C" {

void __cyg_profile_func_enter(void* function, void* call_site) {
  // On x86-64 and on ARM, a frame starts with its caller's frame pointer.
  const uintptr_t frame = *static_cast<uintptr_t*>(__builtin_frame_address(0));
  const uintptr_t first_statement = Address(__builtin_return_address(0));
  Outside([&] {
    tracer->Enter(Address(function), Address(call_site), frame);
    tracer->Reach(first_statement);  // Its first block has begun before this call.
  });
}

void __cyg_profile_func_exit(void* function, void* /*call_site*/) {
  Outside([&] { tracer->Leave(Address(function)); });
}

void __sanitizer_cov_trace_pc() {
  const uintptr_t address = Address(__builtin_return_address(0));
  Outside([&] { tracer->Reach(address); });
}

void* malloc(size_t size) noexcept { return Noted(__libc_malloc(size), size); }

void* calloc(size_t nmemb, size_t size) noexcept {
  return Noted(__libc_calloc(nmemb, size), nmemb * size);
}

void* realloc(void* ptr, size_t size) noexcept { return Noted(__libc_realloc(ptr, size), size); }

// The program's memory is never freed, so a container keeps its last value once it is destroyed.
void free(void* ptr) noexcept {
  if (!tracing) __libc_free(ptr);
}
}

}  // namespace blizzard::tracer
// NOLINTEND(*-reserved-identifier, readability-identifier-naming, cert-err52-cpp,
// modernize-avoid-setjmp-longjmp, misc-no-recursion)
