//===- Disagreements.h - Report where the host and the device differ ------===//

#ifndef OMPNAMES_PLUGIN_PAIRING_DISAGREEMENTS_H
#define OMPNAMES_PLUGIN_PAIRING_DISAGREEMENTS_H

#include "core/Job.h"
#include "llvm/ADT/DenseSet.h"
#include <deque>
#include <unordered_map>

namespace ompnames {

void warnOfDifferentSource(Diagnostics &Report, const Site &Host,
                           const Site &OnDevice);

class HostOnlyReporter {
public:
  /// \p DeviceOnly are the regions that have no partner on the host.
  HostOnlyReporter(DeviceJob &Device, llvm::ArrayRef<Site> DeviceOnly);

  void report(const Site &Host);

private:
  using Candidates = std::unordered_map<uint64_t, std::deque<const Site *>>;

  DeviceJob &Device;
  /// By their function's signature, and by their template and position.
  Candidates InFunction, InTemplate;
  /// The variables that have an offload entry.
  llvm::DenseSet<llvm::StringRef> Expected;
};

} // namespace ompnames

#endif
