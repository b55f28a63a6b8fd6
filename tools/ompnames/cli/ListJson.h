//===- ListJson.h - The JSON that list prints and diff reads --------------===//

#ifndef OMPNAMES_TOOL_CLI_LISTJSON_H
#define OMPNAMES_TOOL_CLI_LISTJSON_H

#include "cli/InputOutput.h"
#include "object/Catalog.h"

namespace ompnames {

llvm::StringRef formatName(object::ImageFormat Format);

/// Adds the field `files`.
void addFiles(llvm::json::OStream &Json, llvm::ArrayRef<object::Input> Inputs,
              const object::Catalog &Items);

/// Warns of each file whose entries may not all have been found.
void warnOfDoubts(llvm::ArrayRef<object::Input> Inputs);

} // namespace ompnames

#endif
