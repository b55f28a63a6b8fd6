//===- Disagreements.cpp - Report where the host and the device differ ----===//

#include "pairing/Disagreements.h"
#include "ompnames/Hasher.h"
#include "llvm/Demangle/Demangle.h"
#include <deque>

namespace ompnames {

using llvm::Twine;

static void remarkOnPairs(DeviceJob &Device, const Matcher &Pairing,
                          llvm::function_ref<Site(size_t)> RegionAt) {
  auto Remark = [&](size_t Region, const Twine &Outcome) {
    Device.Report.report(Severity::Remark, RegionAt(Region).Trace,
                         "on the device, this target region " + Outcome);
  };
  for (const Pair &Paired : Pairing.pairs()) {
    llvm::StringRef Name = Device.Host.Sites[Paired.HostIndex].Name;
    Remark(Paired.DeviceIndex,
           "is paired with " +
               (Name.empty() ? "one that the host never launches" : Name) +
               " by " + Paired.Reason.str());
  }
  for (size_t Region : Pairing.unmatchedRegions())
    Remark(Region, "has no partner on the host, and is left out");
}

static void noteCall(Diagnostics &Report, const Site &Region,
                     const char *Side) {
  if (Region.Call.Line)
    Report.note(Region.Call,
                Twine("the ") + Side + " instantiates it for this call");
}

static void warnOfDifferentSource(Diagnostics &Report, const Site &Host,
                                  const Site &OnDevice) {
  if (!warnAt(Report, Host, DifferentSourceWarning,
              "the host and the device make this target region from different "
              "source, so its kernel may be other code than the host means; "
              "keep the difference inside the region"))
    return;
  noteCall(Report, Host, "host");
  Report.report(
      Severity::Note, OnDevice.Trace,
      "as with stock Clang, it will launch this region of the device");
  noteCall(Report, OnDevice, "device");
}

static uint64_t templateOf(const Site &Region) {
  return hashOf(Region.Keys.Function[MatchKeys::Template],
                Region.Keys.Place[MatchKeys::Text]);
}

namespace {

/// The device's regions without a partner, each of which one note may name.
struct DeviceOnlyRegions {
  /// By their function's signature, and by their template and position.
  std::unordered_map<uint64_t, std::deque<SourceTrace>> InFunction, InTemplate;
};

} // namespace

/// \p Expected are the variables that have an offload entry.
static void warnOfHostOnly(Diagnostics &Report, const Site &Host,
                           const llvm::DenseSet<llvm::StringRef> &Expected,
                           DeviceOnlyRegions &Unpaired) {
  // Clang follows this with an error of its own, which has no location.
  if (!Host.Symbol.empty() && Expected.contains(Host.Symbol))
    warnAt(Report, Host, HostOnlyVariableWarning,
           "only the host sees the device variable '" +
               llvm::demangle(Host.Symbol) +
               "'; declare it on both sides, with the same name, scope "
               "and template arguments");
  if (Host.Name.empty())
    return;
  if (Host.Kind == SiteKind::IndirectFunction)
    warnAt(Report, Host, HostOnlyFunctionWarning,
           "only the host sees the indirect function '" + Host.Parent +
               "', so a kernel could not call it; declare it on both sides");
  if (Host.Kind != SiteKind::Region ||
      !warnAt(
          Report, Host, HostOnlyRegionWarning,
          "only the host sees this target region, so it has no kernel, and "
          "launching it stops the program; let the device compile see the same "
          "directive, or hide it from both"))
    return;
  noteCall(Report, Host, "host");
  auto Note = [&](std::deque<SourceTrace> &Others, const Twine &Text) {
    if (Others.empty())
      return false;
    Report.report(Severity::Note, Others.front(), Text);
    Others.pop_front();
    return true;
  };
  if (!Note(Unpaired.InFunction[Host.Keys.Function[MatchKeys::Signature]],
            "only the device sees this region of the same function"))
    Note(Unpaired.InTemplate[templateOf(Host)],
         "the host's is in '" + llvm::demangle(Host.Parent) +
             "'; the device has it only for other template arguments or "
             "lambdas, which give other code");
}

void reportPairing(DeviceJob &Device, const Matcher &Pairing,
                   llvm::function_ref<Site(size_t)> RegionAt) {
  const std::vector<Site> &Sites = Device.Host.Sites;
  if (Device.Settings.Remarks)
    remarkOnPairs(Device, Pairing, RegionAt);
  for (const Pair &Paired : Pairing.pairs())
    if (Paired.isByLineAlone() && !Sites[Paired.HostIndex].Name.empty())
      warnOfDifferentSource(Device.Report, Sites[Paired.HostIndex],
                            RegionAt(Paired.DeviceIndex));
  if (Pairing.allMatched())
    return;
  llvm::DenseSet<llvm::StringRef> Expected;
  for (const OffloadKey &Key : Device.Host.Keys)
    if (Key.IsVariable)
      Expected.insert(Key.Name.Parent);
  DeviceOnlyRegions Unpaired;
  for (size_t Index : Pairing.unmatchedRegions()) {
    Site Region = RegionAt(Index);
    Unpaired.InFunction[Region.Keys.Function[MatchKeys::Signature]].push_back(
        Region.Trace);
    Unpaired.InTemplate[templateOf(Region)].push_back(Region.Trace);
  }
  for (size_t I = 0; I < Sites.size(); ++I)
    if (!Pairing.isMatched(I))
      warnOfHostOnly(Device.Report, Sites[I], Expected, Unpaired);
}

} // namespace ompnames
