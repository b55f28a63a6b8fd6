//===- LoaderMachine.h - How this machine's processor steers the loader ---===//

#ifndef OMPNAMES_TOOL_OBJECT_LINKING_LOADERMACHINE_H
#define OMPNAMES_TOOL_OBJECT_LINKING_LOADERMACHINE_H

#include <string>
#include <vector>

namespace ompnames::object {

/// What $PLATFORM stands for.
std::string loaderPlatform();

/// What the loader appends to each folder that it searches, best first. Each
/// ends in a slash, but for the last, which is empty.
std::vector<std::string> loaderSubfolders();

} // namespace ompnames::object

#endif
