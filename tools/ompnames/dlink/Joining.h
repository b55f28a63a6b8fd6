//===- Joining.h - Open the libraries whose device code others need -------===//
//
// A library that shares device state with an input
// (object/linking/DeviceState.h) is taken apart again, and its members go into
// the new image. Every other library passes through as it is.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_DLINK_JOINING_H
#define OMPNAMES_TOOL_DLINK_JOINING_H

#include "dlink/Library.h"

namespace ompnames::dlink {

/// The members of the library to make: \p Inputs, with the libraries that must
/// be joined replaced by their objects, and what they need of \p Dependencies.
Contents join(MemberReader &Reader, std::vector<Member> Inputs,
              std::vector<Member> Dependencies, WarningHandler Warn);

} // namespace ompnames::dlink

#endif
