//===- HostConsumer.h - The front end's work in the host compile ----------===//

#ifndef OMPNAMES_PLUGIN_HOSTCONSUMER_H
#define OMPNAMES_PLUGIN_HOSTCONSUMER_H

#include "core/Job.h"
#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace ompnames {

class Labels;

/// Moves each site to a stand-in of its own, and describes it in \p Host.
std::unique_ptr<clang::ASTConsumer>
createHostConsumer(clang::CompilerInstance &Compiler,
                   std::shared_ptr<HostJob> Host, Labels &Labelled);

} // namespace ompnames

#endif
