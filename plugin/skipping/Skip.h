//===- Skip.h - The option skip-empty -------------------------------------===//
//
// The host finds whether its own text has anything for a device. If not, the
// device runs only its preprocessor, and checks that it reads the same. Then
// its parser gets the end of the file at once, and Clang writes its usual
// output.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_SKIPPING_SKIP_H
#define OMPNAMES_PLUGIN_SKIPPING_SKIP_H

#include "core/Job.h"
#include "clang/Frontend/CompilerInstance.h"

namespace ompnames {

/// Fills in HostJob::Seen.
std::unique_ptr<clang::ASTConsumer>
createHostSurvey(clang::CompilerInstance &Compiler,
                 std::shared_ptr<HostJob> Host);

std::unique_ptr<clang::ASTConsumer>
createDeviceSkipper(clang::CompilerInstance &Compiler,
                    std::shared_ptr<DeviceJob> Device);

} // namespace ompnames

#endif
