//===- Captures.h - List the arguments of a region's kernel ---------------===//

#ifndef OMPNAMES_PLUGIN_AST_CAPTURES_H
#define OMPNAMES_PLUGIN_AST_CAPTURES_H

#include "Site.h"
#include "ast/SourcePath.h"

namespace clang {
class OMPExecutableDirective;
} // namespace clang

namespace ompnames {

/// In the kernel's order. A captured lambda is followed by its own captures,
/// which the kernel finds by their position in it.
std::vector<Capture> capturesOf(const SourceView &View,
                                const clang::OMPExecutableDirective &Directive);

} // namespace ompnames

#endif
