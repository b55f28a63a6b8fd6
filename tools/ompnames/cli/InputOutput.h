//===- InputOutput.h - What the reading subcommands share -----------------===//

#ifndef OMPNAMES_TOOL_CLI_INPUTOUTPUT_H
#define OMPNAMES_TOOL_CLI_INPUTOUTPUT_H

#include "object/Catalog.h"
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

/// Warns of each file whose entries may not all have been found.
void warnOfDoubts(llvm::ArrayRef<object::Input> Inputs);

/// Writes an object to standard output: the schema version, then \p Fields.
void printJson(llvm::function_ref<void(llvm::json::OStream &)> Fields);

/// Adds an array with an object for each of \p Elements, which \p AddFields
/// fills.
template <typename Range, typename Adder>
void addObjects(llvm::json::OStream &Json, llvm::StringRef Key,
                const Range &Elements, Adder AddFields) {
  Json.attributeArray(Key, [&] {
    for (const auto &Element : Elements)
      Json.object([&] { AddFields(Json, Element); });
  });
}

/// JSON has to be UTF-8, so any other bytes become U+FFFD.
llvm::json::Value jsonText(llvm::StringRef Text);
llvm::json::Value jsonTextOrNull(llvm::StringRef Text);

// ListJson.cpp

llvm::StringRef formatName(object::ImageFormat Format);

/// Adds the field `files`.
void addFiles(llvm::json::OStream &Json, llvm::ArrayRef<object::Input> Inputs,
              const object::Catalog &Items);

} // namespace ompnames

#endif
