//===- Disagreements.cpp - Report where the host and the device differ ----===//

#include "Disagreements.h"
#include "Hasher.h"
#include "llvm/Demangle/Demangle.h"

namespace ompnames {

using llvm::ArrayRef;
using llvm::Twine;

bool warnAt(Diagnostics &Report, const Site &Host, Warning Kind,
            const Twine &Message) {
  return !(Host.Allowed & Kind) && Report.warn(Kind, Host.Trace, Message);
}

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

/// A variable of \p These that \p Those lacks.
static const Capture *findExtra(ArrayRef<Capture> These,
                                ArrayRef<Capture> Those) {
  llvm::StringMap<unsigned> Counts;
  for (const Capture &Each : Those)
    ++Counts[Each.Name];
  for (const Capture &Each : These)
    if (Counts[Each.Name]-- == 0)
      return &Each;
  return nullptr;
}

void noteCaptures(Diagnostics &Report, const Capture &OnHost,
                  const Capture &OnDevice) {
  Report.note(OnHost.Use, "the host captures '" + OnHost.Name + "' here");
  Report.note(OnDevice.Use, "the device captures '" + OnDevice.Name + "' here");
}

bool checkArguments(DeviceJob &Device, const Site &Host,
                    ArrayRef<Capture> Captures, LayoutCheck &Check) {
  auto IsSameVariable = [&](const Capture &One, const Capture &Other) {
    return One.Name == Other.Name ||
           (One.Variable.InScope && Other.Variable.InScope &&
            Check.isRenamed(One.Variable, Other.Variable));
  };
  auto [OnHost, OnDevice] = std::mismatch(
      Host.Captures.begin(), Host.Captures.end(), Captures.begin(),
      Captures.end(), [&](const Capture &One, const Capture &Other) {
        return IsSameVariable(One, Other) && One.ByCopy == Other.ByCopy;
      });
  ArrayRef<Capture> HostRest = ArrayRef<Capture>(Host.Captures)
                                   .drop_front(OnHost - Host.Captures.begin());
  ArrayRef<Capture> DeviceRest(OnDevice, Captures.end());
  if (HostRest.empty() && DeviceRest.empty())
    return true;

  auto Fail = [&](const Twine &Difference, const Twine &Remedy) {
    return warnAt(Device.Report, Host, CapturesWarning,
                  "this target region captures " + Difference +
                      ", so its kernel would misread its arguments; " + Remedy);
  };
  auto FailOnExtra = [&](const Capture &Extra, const Twine &Side,
                         const Twine &Other) {
    if (Fail("'" + Extra.Name + "' on the " + Side + " but not on the " + Other,
             "use the same variables on both sides"))
      Device.Report.note(Extra.Use, "only the " + Side + " sees this use of '" +
                                        Extra.Name + "'");
  };
  auto Passing = [](const Capture &Each) {
    return Each.ByCopy ? "by value" : "by reference";
  };
  if (!HostRest.empty() && !DeviceRest.empty() &&
      IsSameVariable(*OnHost, *OnDevice)) {
    if (Fail("'" + OnHost->Name + "' " + Passing(*OnHost) +
                 " on the host and " + Passing(*OnDevice) + " on the device",
             "give it the same type and clauses on both sides"))
      noteCaptures(Device.Report, *OnHost, *OnDevice);
  } else if (const Capture *Extra = findExtra(HostRest, DeviceRest)) {
    FailOnExtra(*Extra, "host", "device");
  } else if (const Capture *Extra = findExtra(DeviceRest, HostRest)) {
    FailOnExtra(*Extra, "device", "host");
  } else if (Fail("'" + OnHost->Name + "' before '" + OnDevice->Name +
                      "' on the host, and after it on the device",
                  "mention them first in the same order on both sides")) {
    noteCaptures(Device.Report, *OnHost, *OnDevice);
  }
  return false;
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
