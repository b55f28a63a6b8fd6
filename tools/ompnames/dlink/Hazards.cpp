//===- Hazards.cpp - What the rest of a program can still spoil -----------===//

#include "dlink/Library.h"
#include "object/format/Isolation.h"
#include "ompnames/ClangNames.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::dlink {

/// Each symbol with the first member that has it.
using Hazards = MapVector<StringRef, const Member *>;

/// "a.o: KIND 'f', 'g' and 3 more".
static std::string listHazards(const Hazards &Risks, StringRef Kind) {
  constexpr size_t MaxShown = 8;
  std::vector<std::string> Names;
  for (StringRef Name : make_first_range(Risks))
    if (Names.size() != MaxShown)
      Names.push_back(Name.str());
  std::string Text = Risks.front().second->File.Name + ": " + Kind.str() +
                     (Risks.size() > 1 ? "s '" : " '") +
                     llvm::join(demangleAll(Names), "', '") + "'";
  if (Risks.size() > MaxShown)
    Text += " and " + utostr(Risks.size() - MaxShown) + " more";
  return Text;
}

static void warnOfVariables(ArrayRef<Member> Members, WarningHandler Warn) {
  Hazards Variables;
  for (const Member &Input : Members) {
    if (Input.File.definesMain())
      return;
    if (!Input.LinkedInto.empty())
      for (StringRef Name : Input.symbolsAs(Role::SharesVariable))
        Variables.insert({Name, &Input});
  }
  if (!Variables.empty())
    Warn(listHazards(Variables, "the inline or template variable") +
         " will have two device copies if code outside this library uses one; "
         "give one dlink all the objects that do");
}

static void warnOfClosedCopies(ArrayRef<Member> Members, WarningHandler Warn) {
  DenseSet<StringRef> Guarded;
  Hazards Repeated;
  for (const Member &Input : Members)
    for (const Symbol &Guard : Input.File.Symbols)
      if (StringRef Name = Guard.Name;
          Name.consume_front(SymbolGuardPrefix) && !Guarded.insert(Name).second)
        Repeated.insert({Name, &Input});
  if (!Repeated.empty())
    Warn(listHazards(Repeated, "the device symbol") +
         " is in two libraries that can't be joined, so a program that uses "
         "both won't link; make them without --closed");
}

/// From Clang 19, only the unit that defines a unified-memory variable has the
/// entry by which the runtime sets an image's pointer to it.
static Error checkPointers(ArrayRef<Member> Members, const Request &Wanted) {
  DenseSet<StringRef> Settled;
  for (const Member &Input : Members)
    for (const Table &Own : Input.File.Tables)
      for (const Entry &Listed : Own.Entries)
        Settled.insert(Listed.Name);
  Error Failures = Error::success();
  for (const Member &Input : Members)
    for (StringRef Name : Input.symbolsAs(Role::Points))
      for (const DeviceImage &Piece : Input.code()) {
        const Symbol *Pointer = Settled.count(Name) || Input.LinkedInto.empty()
                                    ? nullptr
                                    : Piece.find(Name);
        std::optional<bool> IsUsed =
            Pointer ? isMentioned(Piece, *Pointer) : false;
        if (IsUsed == false)
          continue;
        Settled.insert(Name);
        std::string Text =
            Input.File.Name + ": its device code " +
            (IsUsed ? "needs" : "declares") + " the unified-memory variable '" +
            demangleAll({Name.drop_back(ReferencePointerSuffix.size()).str()})
                .front() +
            "', which no input defines, so a kernel that uses it will crash; "
            "give this dlink the object or the library that does";
        if (IsUsed && !Wanted.IsForced)
          addError(Failures, Text);
        else
          Wanted.Warn(Text);
      }
  return Failures;
}

Error checkHazards(ArrayRef<Member> Members, const Request &Wanted) {
  warnOfVariables(Members, Wanted.Warn);
  warnOfClosedCopies(Members, Wanted.Warn);
  return checkPointers(Members, Wanted);
}

} // namespace ompnames::dlink
