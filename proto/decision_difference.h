#ifndef BLIZZARD_PROTO_DECISION_DIFFERENCE_H_
#define BLIZZARD_PROTO_DECISION_DIFFERENCE_H_

#include <string>
#include <vector>

#include "blizzard/v1/history.pb.h"

namespace blizzard {

// "main.txt in python", or nothing if no file has been chosen.
std::string ChosenFile(const v1::Decision& decisions);

// A line for each thing that differs: "points: 80 -> 85".
std::vector<std::string> DecisionDifference(const v1::Decision& before, const v1::Decision& after);

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_DECISION_DIFFERENCE_H_
