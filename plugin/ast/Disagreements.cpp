//===- Disagreements.cpp - Report where the host and the device differ ----===//

#include "ast/Disagreements.h"
#include "llvm/ADT/StringSet.h"

namespace ompnames {

using llvm::ArrayRef;
using llvm::Twine;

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

static bool isSameArgument(const Capture &Host, const Capture &Device) {
  // A size of 0 is unknown: the type is incomplete on that side.
  auto Agree = [](uint64_t Left, uint64_t Right) {
    return Left == Right || Left == 0 || Right == 0;
  };
  return Host.Name == Device.Name && Host.ByCopy == Device.ByCopy &&
         Agree(Host.Size, Device.Size) &&
         Agree(Host.ElementSize, Device.ElementSize);
}

static std::string describeType(const Capture &Captured) {
  if (Captured.ElementSize)
    return ("a pointer to " + Twine(Captured.ElementSize) + "-byte numbers")
        .str();
  return (Twine(Captured.Size) + " bytes " +
          (Captured.ByCopy ? "by value" : "by reference"))
      .str();
}

void checkCaptures(Diagnostics &Report, const Site &Host,
                   ArrayRef<Capture> Device) {
  auto [OnHost, OnDevice] =
      std::mismatch(Host.Captures.begin(), Host.Captures.end(), Device.begin(),
                    Device.end(), isSameArgument);
  if (OnHost == Host.Captures.end() && OnDevice == Device.end())
    return;

  auto Fail = [&](const Twine &Difference, const Twine &Remedy) {
    Report.report(Severity::Error, Host.Trace,
                  "this target region captures " + Difference +
                      ", so its kernel would misread its arguments; " + Remedy);
  };
  auto FailOnExtra = [&](const Capture &Extra, const Twine &Side,
                         const Twine &Other) {
    Fail("'" + Extra.Name + "' on the " + Side + " but not on the " + Other,
         "use the same variables on both sides");
    Report.note(Extra.Use,
                "only the " + Side + " sees this use of '" + Extra.Name + "'");
  };
  if (const Capture *Extra = findExtra(Host.Captures, Device))
    return FailOnExtra(*Extra, "host", "device");
  if (const Capture *Extra = findExtra(Device, Host.Captures))
    return FailOnExtra(*Extra, "device", "host");

  if (OnHost->Name != OnDevice->Name)
    Fail("'" + OnHost->Name + "' before '" + OnDevice->Name +
             "' on the host, and after it on the device",
         "mention them first in the same order on both sides");
  else
    Fail("'" + OnHost->Name + "' as " + describeType(*OnHost) +
             " on the host and as " + describeType(*OnDevice) +
             " on the device",
         "give it the same type on both sides");
  Report.note(OnHost->Use, "the host captures '" + OnHost->Name + "' here");
  Report.note(OnDevice->Use,
              "the device captures '" + OnDevice->Name + "' here");
}

static uint64_t signatureOf(const Site &Region) {
  return Region.Keys.Function[1];
}

HostOnlyReporter::HostOnlyReporter(DeviceJob &Device, ArrayRef<Site> DeviceOnly)
    : Device(Device) {
  for (const Site &Each : DeviceOnly)
    Alternatives[signatureOf(Each)].push_back(&Each);
}

void HostOnlyReporter::report(const Site &Host) {
  if (Host.Name.empty())
    return;
  if (Host.Kind == SiteKind::IndirectFunction)
    Device.Report.report(
        Severity::Error, Host.Trace,
        "only the host sees the indirect function '" + Host.Parent +
            "', so a kernel could not call it; declare it on both sides");
  MismatchLevel Level = Device.Settings.Mismatch;
  if (Host.Kind != SiteKind::Region || Level == MismatchLevel::Ignore)
    return;

  bool Shown = Device.Report.report(
      Level == MismatchLevel::Error ? Severity::Error : Severity::Warning,
      Host.Trace,
      "only the host sees this target region, so it has no kernel, and "
      "launching it stops the program; let the device compile see the same "
      "directive, or hide it from both");
  std::deque<const Site *> &Others = Alternatives[signatureOf(Host)];
  if (!Shown || Others.empty())
    return;
  Device.Report.report(Severity::Note, Others.front()->Trace,
                       "only the device sees this region of the same function");
  Others.pop_front();
}

} // namespace ompnames
