#ifndef BLIZZARD_SERVICE_RUNNER_EMBEDDED_FILE_H_
#define BLIZZARD_SERVICE_RUNNER_EMBEDDED_FILE_H_

#include <cstdint>
#include <string_view>

// Generated. It holds each file's path, and its hash so that a compiler cache sees a change.
#include "embedded_paths.h"

// Embeds a file, so that whatever links the runner needs no other. It defines a function `Name`
// that returns the bytes.
#define BLIZZARD_EMBED_FILE(Name, path)                             \
  asm(".pushsection .rodata\n.balign 8\n"                           \
      ".globl kSizeOf" #Name ", kBytesOf" #Name                     \
      "\n"                                                          \
      "kSizeOf" #Name ": .quad 1f - kBytesOf" #Name                 \
      "\n"                                                          \
      "kBytesOf" #Name ": .incbin \"" path "\"\n1: .popsection\n"); \
  extern "C" const uint64_t kSizeOf##Name;                          \
  extern "C" const char kBytesOf##Name[];                           \
  inline std::string_view Name() { return {kBytesOf##Name, kSizeOf##Name}; }

#endif  // BLIZZARD_SERVICE_RUNNER_EMBEDDED_FILE_H_
