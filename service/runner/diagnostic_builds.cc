// The builds that only explain a failure: under the sanitizers, and with a tracer.

#include <absl/strings/match.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "service/runner/embedded_file.h"
#include "service/runner/toolchain.h"

// NOLINTBEGIN(*-avoid-c-arrays)
BLIZZARD_EMBED_FILE(PythonTracer, PATH_OF_tracer_py)
BLIZZARD_EMBED_FILE(JavaTracer, PATH_OF_Tracer_java)
BLIZZARD_EMBED_FILE(JavaInstrumenter, PATH_OF_Instrumenter_java)
BLIZZARD_EMBED_FILE(NativeTracer, PATH_OF_libblizzard_tracer_so)
// NOLINTEND(*-avoid-c-arrays)

namespace blizzard::service {
namespace {

// Runs the build command in its arguments. The options of the first try keep stale bytes out of the
// variables, but not every compiler has them, and a program that catches exceptions needs those.
constexpr const char* kNativeBuildScript =
    R"({ "$@" -ftrivial-auto-var-init=zero -fno-exceptions || "$@"; } && )"
    "readelf --wide --debug-dump=info,decodedline .program >.program.debug";

// Puts `word` before the first that has `placeholder`. False if none has.
bool InsertBefore(const char* placeholder, const char* word, std::vector<std::string>& command) {
  const auto place = std::ranges::find_if(
      command, [placeholder](const auto& each) { return absl::StrContains(each, placeholder); });
  if (place == command.end()) return false;
  command.insert(place, word);
  return true;
}

}  // namespace

// Only faults that corrupt memory or end a program are checked. The sanitizer's fixed addresses can
// clash with a position-independent program's random ones, and it needs time and memory of its own.
std::optional<Toolchain> Toolchain::Sanitized() const {
  constexpr int kSlowdown = 4;
  if (!language_.uses_headers() || build_.empty()) return std::nullopt;
  Toolchain tools = *this;
  tools.build_.insert(
      tools.build_.end(),
      {"-g1", "-O0", "-no-pie", "-D_GLIBCXX_ASSERTIONS", "-fno-sanitize-recover=all",
       "-fsanitize=address,bounds,null,return,integer-divide-by-zero,vla-bound"});
  tools.run_.insert(
      tools.run_.begin(),
      {"/usr/bin/env", "UBSAN_OPTIONS=print_stacktrace=1",
       "ASAN_OPTIONS=detect_leaks=0:handle_abort=1:print_legend=0:malloc_context_size=0"});
  tools.options_.cpu_seconds = 2 + kSlowdown * options_.cpu_seconds.value_or(language_.cpu_seconds);
  tools.options_.wall_seconds.reset();
  tools.options_.memory_mib = std::max(options_.memory_mib, RunOptions().memory_mib);
  return tools;
}

// A tracer stops by itself after so many steps, so the limits are its own and not the program's.
std::optional<Toolchain> Toolchain::Traced(Sources& sources) const {
  constexpr double kTracingSeconds = 5;
  Toolchain tools = *this;
  SourceFiles added;
  if (language_.name == "python") {
    if (!InsertBefore("{main}", "{folder}/.tracer.py", tools.run_)) return std::nullopt;
    tools.build_.clear();
    added[".tracer.py"] = PythonTracer();
  } else if (language_.name == "java") {
    if (!InsertBefore("{class}", "blizzard.Tracer", tools.run_)) return std::nullopt;
    tools.build_ = {run_.front(), "-XX:+UseSerialGC",          "-XX:TieredStopAtLevel=1",
                    "-Xmx1g",     ".tracer/Instrumenter.java", ".tracer/Tracer.java",
                    "{sources}"};
    added[".tracer/Instrumenter.java"] = JavaInstrumenter();
    added[".tracer/Tracer.java"] = JavaTracer();
  } else if (language_.uses_headers() && !build_.empty()) {
    tools.build_.insert(tools.build_.begin(), {"/bin/sh", "-c", kNativeBuildScript, "sh"});
    tools.build_.insert(tools.build_.end(),
                        {"-O0", "-gdwarf-4", "-no-pie", "-finstrument-functions",
                         "-fsanitize-coverage=trace-pc", "{folder}/.tracer.so"});
    added[".tracer.so"] = NativeTracer();
    for (const auto& [path, text] : sources.files) added[".program.files"] += path + '\n';
  } else {
    return std::nullopt;
  }
  for (const auto& [path, text] : added) sources.own_paths[path] = path;
  sources.files.merge(added);
  tools.options_.cpu_seconds = kTracingSeconds;
  tools.options_.wall_seconds.reset();
  tools.options_.memory_mib = std::max(options_.memory_mib, RunOptions().memory_mib);
  tools.options_.output_mib = RunOptions().output_mib;
  return tools;
}

}  // namespace blizzard::service
