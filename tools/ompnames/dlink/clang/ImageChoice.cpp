//===- ImageChoice.cpp - Which member's code goes into which image --------===//

#include "dlink/clang/Steps.h"

using namespace llvm;

namespace ompnames::dlink {

/// Choosing among the targets is quadratic in their number.
static constexpr size_t MaxTargets = 256;

/// Whether a more specific candidate takes in members that \p Image would lack.
static bool isOutdone(const Target &Image, const TargetSet &Candidates,
                      const std::set<TargetSet> &Members) {
  return any_of(Candidates, [&](const Target &Other) {
    return Image.fitsInto(Other) && any_of(Members, [&](const TargetSet &Has) {
             return bestFit(Has, Other) && !bestFit(Has, Image);
           });
  });
}

Expected<TargetSet> chooseImages(ArrayRef<TargetSet> Members,
                                 const TargetSet &Requested) {
  std::set<TargetSet> Distinct(Members.begin(), Members.end());
  TargetSet Offered;
  for (const TargetSet &Has : Distinct)
    Offered.insert(Has.begin(), Has.end());
  if (Offered.size() + Requested.size() > MaxTargets)
    return makeError("more than " + Twine(MaxTargets) + " device targets");

  TargetSet Candidates = Requested.empty() ? Offered : TargetSet();
  for (const Target &Request : Requested) {
    TargetSet Matches;
    for (const Target &Offer : Offered)
      if (std::optional<Target> Both = Offer.meet(Request))
        Matches.insert(*Both);
    if (Matches.empty())
      copy_if(Offered, std::inserter(Matches, Matches.end()),
              [&](const Target &Offer) { return Offer.runsOn(Request); });
    if (Matches.empty())
      return makeError("no input has device code for " + Request.str());
    Candidates.insert(Matches.begin(), Matches.end());
  }

  TargetSet Images;
  for (const Target &Image : Candidates)
    if (!isOutdone(Image, Candidates, Distinct))
      Images.insert(Image);
  return Images;
}

static std::string describeOffer(const Member &Input) {
  return Input.File.Name + ": has device code for " + describe(Input.targets());
}

static void reportGap(const Member &Input, const TargetSet &Missing,
                      const ClangAbi &Abi, WarningHandler Warn,
                      Error &Failures) {
  std::string Gap =
      describeOffer(Input) + ", and none for " + describe(Missing);
  const char *Remedy = "; compile it for the library's targets, or choose "
                       "others with --target";
  if (Input.EntrySections.empty()) {
    // If a kernel needs one of its functions, the device link says so.
    if (Input.LinkedInto.empty())
      Warn(Gap + ", so only its host code is kept" + Remedy);
  } else if (Input.LinkedInto.empty()) {
    Warn(Gap + ", so a program that uses it will not link" + Remedy);
  } else if (!Abi.NeedsFixedTable) {
    Warn(Gap +
         ", so a program that uses it will fail on a device that gets that "
         "image" +
         Remedy);
  } else {
    addError(Failures, Gap + ", and Clang " + Twine(Abi.Major) +
                           "'s runtime needs all of a library's regions in "
                           "each of its images" +
                           Remedy);
  }
}

Expected<TargetSet> assignImages(MutableArrayRef<Member> Members,
                                 const TargetSet &Requested,
                                 const ClangAbi &Abi, WarningHandler Warn) {
  std::vector<TargetSet> Offers;
  for (const Member &Input : Members)
    Offers.push_back(Input.targets());
  TargetSet Images;
  Error Failures = chooseImages(Offers, Requested).moveInto(Images);
  for (Member &Input : Members) {
    if (!Input.offloads())
      continue;
    TargetSet Offered = Input.targets(), Missing;
    for (const Target &Image : Images)
      (bestFit(Offered, Image) ? Input.LinkedInto : Missing).insert(Image);
    if (Images.empty())
      addError(Failures, describeOffer(Input));
    else if (!Missing.empty())
      reportGap(Input, Missing, Abi, Warn, Failures);
  }
  if (Failures)
    return Failures;
  return Images;
}

} // namespace ompnames::dlink
