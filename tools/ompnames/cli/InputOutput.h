//===- InputOutput.h - What the reading subcommands share -----------------===//

#ifndef OMPNAMES_TOOL_CLI_INPUTOUTPUT_H
#define OMPNAMES_TOOL_CLI_INPUTOUTPUT_H

#include "object/HostFile.h"
#include "llvm/Support/JSON.h"

namespace ompnames {

/// Raise it when a field of the JSON output goes or changes its meaning.
inline constexpr int JsonSchemaVersion = 1;

/// The exit status of a search that finds nothing, as with grep.
inline constexpr int NoMatch = 1;

/// Takes what `verify` takes: a folder stands for its binaries, and with \p
/// WithNeeded a linked file brings its libraries that offload. Fails with the
/// problems of all the files that can't be read.
llvm::Expected<std::vector<object::Input>>
readInputs(llvm::ArrayRef<std::string> Paths, bool WithNeeded = false);

/// Writes an object to standard output: the schema version, then \p Fields.
void printJson(llvm::function_ref<void(llvm::json::OStream &)> Fields);

/// JSON has to be UTF-8, so any other bytes become U+FFFD.
llvm::json::Value jsonText(llvm::StringRef Text);
llvm::json::Value jsonTextOrNull(llvm::StringRef Text);

/// Returns \p Status, unless standard output could not be written.
int finishOutput(int Status);

} // namespace ompnames

#endif
