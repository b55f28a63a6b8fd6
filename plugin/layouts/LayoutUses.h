//===- LayoutUses.h - What one expression assumes of layouts --------------===//

#ifndef OMPNAMES_PLUGIN_LAYOUTS_LAYOUTUSES_H
#define OMPNAMES_PLUGIN_LAYOUTS_LAYOUTUSES_H

#include "layouts/Uses.h"

namespace ompnames {

/// All but the members that it names.
void addLayoutUses(const clang::Expr &Node, Uses &Found);

/// A function of another unit may use any member of what it is given.
void addUnseenUses(const clang::FunctionDecl &Function, Uses &Found);

} // namespace ompnames

#endif
