//===- Disagreements.cpp - Report where the host and the device differ ----===//

#include "pairing/Disagreements.h"
#include "ompnames/Hasher.h"
#include "llvm/Demangle/Demangle.h"

namespace ompnames {

using llvm::ArrayRef;
using llvm::Twine;

static void noteCall(Diagnostics &Report, const Site &Region,
                     const char *Side) {
  if (Region.Call.Line)
    Report.note(Region.Call,
                Twine("the ") + Side + " instantiates it for this call");
}

void warnOfDifferentSource(Diagnostics &Report, const Site &Host,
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

HostOnlyReporter::HostOnlyReporter(DeviceJob &Device, ArrayRef<Site> DeviceOnly)
    : Device(Device) {
  for (const OffloadKey &Key : Device.Host.Keys)
    if (Key.IsVariable)
      Expected.insert(Key.Name.Parent);
  for (const Site &Each : DeviceOnly) {
    InFunction[Each.Keys.Function[MatchKeys::Signature]].push_back(&Each);
    InTemplate[templateOf(Each)].push_back(&Each);
  }
}

void HostOnlyReporter::report(const Site &Host) {
  // Clang follows this with an error of its own, which has no location.
  if (!Host.Symbol.empty() && Expected.contains(Host.Symbol))
    warnAt(Device.Report, Host, HostOnlyVariableWarning,
           "only the host sees the device variable '" +
               llvm::demangle(Host.Symbol) +
               "'; declare it on both sides, with the same name, scope "
               "and template arguments");
  if (Host.Name.empty())
    return;
  if (Host.Kind == SiteKind::IndirectFunction)
    warnAt(Device.Report, Host, HostOnlyFunctionWarning,
           "only the host sees the indirect function '" + Host.Parent +
               "', so a kernel could not call it; declare it on both sides");
  if (Host.Kind != SiteKind::Region ||
      !warnAt(
          Device.Report, Host, HostOnlyRegionWarning,
          "only the host sees this target region, so it has no kernel, and "
          "launching it stops the program; let the device compile see the same "
          "directive, or hide it from both"))
    return;
  noteCall(Device.Report, Host, "host");
  auto Note = [&](std::deque<const Site *> &Others, const Twine &Text) {
    if (Others.empty())
      return false;
    Device.Report.report(Severity::Note, Others.front()->Trace, Text);
    Others.pop_front();
    return true;
  };
  if (!Note(InFunction[Host.Keys.Function[MatchKeys::Signature]],
            "only the device sees this region of the same function"))
    Note(InTemplate[templateOf(Host)],
         "the host's is in '" + llvm::demangle(Host.Parent) +
             "'; the device has it only for other template arguments or "
             "lambdas, which give other code");
}

} // namespace ompnames
