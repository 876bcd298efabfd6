#ifndef BLIZZARD_SERVICE_INPUT_SOURCE_READER_H_
#define BLIZZARD_SERVICE_INPUT_SOURCE_READER_H_

#include <absl/status/statusor.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/hand_in.h"
#include "service/files/sent_files.h"
#include "service/files/tree.h"
#include "service/program/language.h"
#include "service/program/sources.h"

namespace blizzard::service {

// Hidden files, backups and what tools generate. A folder's name ends in a slash.
bool IsToolArtifact(std::string_view name, const Languages& languages);

// Whether a file in an archive may be needed to read a submission: source code, text or an archive.
bool MayBeSubmitted(std::string_view name, const Languages& languages);

// A file, a folder or an archive that a student has handed in.
struct UploadedFile {
  std::string path;      // A folder's ends in a slash.
  std::string own_name;  // What the student called it, where a course site has renamed it.
};

// Reads the source files in one student's uploads, byte for byte. An archive in a folder or in
// another archive is unpacked only if there is no source beside it. Where there is none at all,
// it reads the .txt files, since a person may find a program there. `on_unread` gets the name of
// each archive that is passed over for the source beside it.
//
// NOT_FOUND if there are none of those either. RESOURCE_EXHAUSTED is the machine's fault. Other
// errors are as ReviewOf takes them.
absl::StatusOr<Files> ReadUploads(const Tree& tree, const std::vector<UploadedFile>& uploads,
                                  const Languages& languages,
                                  const std::function<void(std::string_view)>& on_unread = {});

// The same for what one student has sent.
absl::StatusOr<Files> ReadHandIn(const SentFiles& files, const Languages& languages);

// A checker or a package's own solution: a folder, or a file with those beside it that it includes
// or imports. Links are followed. Errors are as from ReadUploads.
absl::StatusOr<Files> ReadStaffProgram(const Tree& tree, const std::string& path,
                                       const Languages& languages);

// Reads the program at a path on disk. With `neighbours`, a lone file brings along the files that
// it includes or imports.
absl::StatusOr<Sources> ReadSources(const std::string& path, const Languages& languages,
                                    bool neighbours);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_INPUT_SOURCE_READER_H_
