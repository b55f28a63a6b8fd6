//===- Disagreements.h - Report where the host and the device differ ------===//

#ifndef OMPNAMES_PLUGIN_DISAGREEMENTS_H
#define OMPNAMES_PLUGIN_DISAGREEMENTS_H

#include "Job.h"
#include "LayoutCheck.h"
#include <deque>
#include <unordered_map>

namespace ompnames {

/// Warns at the host's site, unless a pragma there allows \p Kind. Returns
/// whether the message was shown.
bool warnAt(Diagnostics &Report, const Site &Host, Warning Kind,
            const llvm::Twine &Message);

void warnOfDifferentSource(Diagnostics &Report, const Site &Host,
                           const Site &OnDevice);

/// Whether a kernel takes the variables that the host passes, in their order
/// and in the same way. Reports it if not.
bool checkArguments(DeviceJob &Device, const Site &Host,
                    llvm::ArrayRef<Capture> Captures, LayoutCheck &Check);

void noteCaptures(Diagnostics &Report, const Capture &OnHost,
                  const Capture &OnDevice);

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
