//===- Parents.h - The function that a region belongs to ------------------===//

#ifndef OMPNAMES_PLUGIN_AST_PARENTS_H
#define OMPNAMES_PLUGIN_AST_PARENTS_H

#include "ast/SourceRoute.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace ompnames {

/// The function that Clang names a region after: the nearest that is no
/// lambda. For a lambda outside any function, the outermost lambda.
clang::FunctionDecl &parentOf(clang::FunctionDecl &Function);

/// Where a function's body begins.
clang::SourceLocation startOfBody(const clang::FunctionDecl &Function);
SourceRoute routeToBody(const SourceView &View,
                        const clang::FunctionDecl &Function);

} // namespace ompnames

#endif
