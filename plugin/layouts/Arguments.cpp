//===- Arguments.cpp - Compare a kernel's arguments with the host's -------===//

#include "layouts/Arguments.h"
#include "llvm/ADT/StringMap.h"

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

} // namespace ompnames
