//===- HostView.h - What the host saw, for a device that may skip ---------===//

#ifndef OMPNAMES_PLUGIN_CORE_HOSTVIEW_H
#define OMPNAMES_PLUGIN_CORE_HOSTVIEW_H

#include <cstdint>
#include <string>
#include <vector>

namespace ompnames {

struct HostView {
  /// False without the option.
  bool IsKnown = false;
  /// Why a device that sees the same must be compiled. Empty if it need not.
  std::string Obstacle;
  /// The hashes of the inclusions that a device must see alike, in order.
  std::vector<uint64_t> Decisive;
  /// Those of the other system headers, sorted.
  std::vector<uint64_t> Others;
  /// Of what is declared for the device, and needs no code as it stands.
  std::vector<std::string> DeviceNames;
  /// Hashes of the global names that the unit defines for the host alone.
  std::vector<uint64_t> Defined;
};

} // namespace ompnames

#endif
