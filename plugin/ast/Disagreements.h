//===- Disagreements.h - Report where the host and the device differ ------===//

#ifndef OMPNAMES_PLUGIN_AST_DISAGREEMENTS_H
#define OMPNAMES_PLUGIN_AST_DISAGREEMENTS_H

#include "Job.h"
#include <deque>
#include <unordered_map>

namespace ompnames {

/// Reports the first difference between the arguments that the host passes to
/// a kernel and those that the device's version of it takes.
void checkCaptures(Diagnostics &Report, const Site &Host,
                   llvm::ArrayRef<Capture> Device);

class HostOnlyReporter {
public:
  /// \p DeviceOnly are the regions that the host has no partner for.
  HostOnlyReporter(DeviceJob &Device, llvm::ArrayRef<Site> DeviceOnly);

  void report(const Site &Host);

private:
  DeviceJob &Device;
  /// By their function's signature, in source order.
  std::unordered_map<uint64_t, std::deque<const Site *>> Alternatives;
};

} // namespace ompnames

#endif
