//===- LayoutUses.h - What one expression assumes of layouts --------------===//

#ifndef OMPNAMES_PLUGIN_AST_LAYOUTUSES_H
#define OMPNAMES_PLUGIN_AST_LAYOUTUSES_H

#include "ast/Uses.h"

namespace clang {
class CastExpr;
} // namespace clang

namespace ompnames {

/// Whether the result may point to another type than the operand does.
bool reinterpretsPointer(const clang::CastExpr &Conversion);

/// All but the members that it names.
void addLayoutUses(const clang::Expr &Node, Uses &Found);

/// A function of another unit may use any member of what it is given.
void addUnseenUses(const clang::FunctionDecl &Function, Uses &Found);

} // namespace ompnames

#endif
