#ifndef BLIZZARD_SERVICE_INPUT_BOARD_READER_H_
#define BLIZZARD_SERVICE_INPUT_BOARD_READER_H_

#include <memory>

#include "blizzard/v1/case.pb.h"
#include "service/input/case_file.h"
#include "service/input/case_file_reader.h"

// The puzzle's tests: files of boards, with scores as their answers.
namespace blizzard::service {

// It also fills Chunk::parsed. The arguments must outlive it.
std::unique_ptr<CaseFileReader> ReadBoards(const CaseFile& file, const CaseFiles& tests,
                                           const v1::ReadOptions& options);

// Whether any of the first thousand cases is a valid board, under either rules.
bool HasValidBoard(const CaseFiles& tests);

// Whether a good part of the tests seem to be meant as boards, however damaged they are.
bool LookLikeBoards(const CaseFiles& tests);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_INPUT_BOARD_READER_H_
