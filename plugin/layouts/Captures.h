//===- Captures.h - List the arguments of a region's kernel ---------------===//

#ifndef OMPNAMES_PLUGIN_LAYOUTS_CAPTURES_H
#define OMPNAMES_PLUGIN_LAYOUTS_CAPTURES_H

#include "core/Site.h"
#include "layouts/ShapeBuilder.h"

namespace ompnames {

/// In the order of the kernel's arguments.
std::vector<Capture> capturesOf(ShapeBuilder &Shapes,
                                const clang::OMPExecutableDirective &Directive);

} // namespace ompnames

#endif
