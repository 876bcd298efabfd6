#ifndef BLIZZARD_SERVICE_EXPORT_H_
#define BLIZZARD_SERVICE_EXPORT_H_

#include "service/grading/grading_service.h"

namespace blizzard::service {

// Adds GradingService.ExportGradebook. It is here because grading does not know the reports.
void AddExportGradebook(Service& grading_service, GradingParts parts);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_EXPORT_H_
