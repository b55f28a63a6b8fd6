//===- Coverage.cpp - Which member's code goes into which image -----------===//

#include "dlink/Coverage.h"
#include "CommandLine.h"
#include "dlink/FixedTable.h"

using namespace llvm;

namespace ompnames::dlink {

static std::string describeGap(const Member &Input, const TargetSet &Missing) {
  return Input.Origin + ": has device code for " + describe(Input.targets()) +
         ", and none for " + describe(Missing);
}

static Error reportGap(const Member &Input, const TargetSet &Missing,
                       unsigned ClangMajor) {
  std::string Gap = describeGap(Input, Missing);
  const char *Remedy = "; compile it for the library's targets, or choose "
                       "others with --target";
  if (Input.EntrySections.empty()) {
    // If a kernel needs one of its functions, the device link says so.
    if (Input.LinkedInto.empty())
      reportWarning(Gap + ", so only its host code is kept" + Remedy);
  } else if (Input.LinkedInto.empty()) {
    reportWarning(Gap + ", so a program that uses it will not link" + Remedy);
  } else if (!needsFixedTable(ClangMajor)) {
    reportWarning(Gap + ", so a program that uses it will fail there" + Remedy);
  } else {
    return makeError(Gap + ", and Clang " + Twine(ClangMajor) +
                     "'s runtime needs all of a library's regions in each of "
                     "its images" +
                     Remedy);
  }
  return Error::success();
}

Expected<TargetSet> assignImages(MutableArrayRef<Member> Members,
                                 const TargetSet &Requested,
                                 unsigned ClangMajor) {
  std::vector<TargetSet> Offers;
  for (const Member &Input : Members)
    Offers.push_back(Input.targets());
  Expected<TargetSet> Images = chooseImages(Offers, Requested);

  if (!Images || Images->empty()) {
    Error Failures = Images.takeError();
    for (const Member &Input : Members)
      if (Input.offloads())
        Failures =
            joinErrors(std::move(Failures),
                       makeError(Input.Origin + ": has device code for " +
                                 describe(Input.targets())));
    if (Failures)
      return Failures;
    return TargetSet();
  }

  Error Failures = Error::success();
  for (Member &Input : Members) {
    if (!Input.offloads())
      continue;
    TargetSet Offered = Input.targets(), Missing;
    for (const Target &Image : *Images)
      (bestFit(Offered, Image) ? Input.LinkedInto : Missing).insert(Image);
    if (!Missing.empty())
      Failures = joinErrors(std::move(Failures),
                            reportGap(Input, Missing, ClangMajor));
  }
  if (Failures)
    return Failures;
  return Images;
}

} // namespace ompnames::dlink
