#include "client/run/supervisor_image.h"

#include <cstdint>

// The build puts a hash of the file beside its path, so that a compiler cache sees a change.
#include "supervisor_path.h"

asm(".pushsection .rodata\n"
    ".balign 8\n"
    ".globl kBlizzardSupervisorSize, kBlizzardSupervisor\n"
    "kBlizzardSupervisorSize: .quad 1f - kBlizzardSupervisor\n"
    "kBlizzardSupervisor: .incbin \"" BLIZZARD_SUPERVISOR_PATH
    "\"\n"
    "1: .popsection\n");

extern "C" const uint64_t kBlizzardSupervisorSize;
extern "C" const char kBlizzardSupervisor[];  // NOLINT(*-avoid-c-arrays)

namespace blizzard::client {

std::string_view SupervisorImage() { return {kBlizzardSupervisor, kBlizzardSupervisorSize}; }

}  // namespace blizzard::client
