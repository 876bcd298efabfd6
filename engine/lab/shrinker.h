#ifndef BLIZZARD_ENGINE_LAB_SHRINKER_H_
#define BLIZZARD_ENGINE_LAB_SHRINKER_H_

#include <functional>

#include "engine/lab/editable_case.h"

namespace blizzard::lab {

// Makes a legal case smaller for as long as it still `fails`: first by N, then M, then its
// marbles. `fails` sees only legal cases, none twice, each smaller than the last one that
// failed, which is the result. The search ends early once `stop` returns true.
EditableCase Shrink(EditableCase draft, const std::function<bool(const EditableCase&)>& fails,
                    const std::function<bool()>& stop);

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_SHRINKER_H_
