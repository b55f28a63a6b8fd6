//===- Hazards.cpp - What the rest of a program can still spoil -----------===//

#include "dlink/Hazards.h"
#include "object/Catalog.h"
#include "object/Isolation.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::dlink {

/// Each symbol with the first member that has it.
using Hazards = MapVector<StringRef, const Member *>;

/// "a.o: KIND 'f', 'g' and 3 more".
static std::string listHazards(const Hazards &Found, StringRef Kind) {
  constexpr size_t MaxShown = 8;
  std::vector<std::string> Names;
  for (StringRef Name : make_first_range(Found))
    if (Names.size() != MaxShown)
      Names.push_back(Name.str());
  std::string Text = (Found.front().second->File.Name + ": " + Kind +
                      (Found.size() > 1 ? "s" : ""))
                         .str();
  ListSeparator Comma(",");
  for (const std::string &Name : demangleAll(Names))
    Text += StringRef(Comma).str() + " '" + Name + "'";
  return Found.size() > MaxShown
             ? Text + " and " + std::to_string(Found.size() - MaxShown) +
                   " more"
             : Text;
}

void warnOfHazards(ArrayRef<Member> Members, WarningHandler Warn) {
  Hazards Variables, Launchers;
  for (const Member &Input : Members) {
    if (Input.File.definesMain())
      return;
    if (Input.LinkedInto.empty())
      continue;
    for (const Symbol *Each : Input.variables())
      if (Each->Link == Linkage::Shared)
        Variables.insert({Each->Name, &Input});

    Catalog Items({&Input.File});
    DenseSet<StringRef> Parents;
    for (const Item &Each : Items.items())
      if (Each.Index)
        Parents.insert(Each.Parent);
    for (const Symbol &Each : Input.File.Symbols)
      if (Each.Link == Linkage::Shared && Parents.count(Each.Name))
        Launchers.insert({Each.Name, &Input});
  }
  if (!Variables.empty())
    Warn(listHazards(Variables, "the inline or template variable") +
         " will have two device copies if code outside this library uses one; "
         "give one dlink all the objects that do");
  if (!Launchers.empty())
    Warn(listHazards(Launchers, "the inline or template function") +
         " will launch no kernel if the link keeps a copy that was compiled "
         "without offloading; use none in such code, or make them static");
}

} // namespace ompnames::dlink
