//===- Joining.cpp - Open the libraries whose device code others need -----===//

#include "dlink/Joining.h"
#include "dlink/LibraryNames.h"
#include "dlink/clang/HostEdits.h"
#include "ompnames/Compat.h"
#include "ompnames/Hash.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::dlink {

namespace {

/// A library that could be joined, or a dependency's object.
struct Candidate {
  /// The members that it stands for, each with the objects that take its place.
  std::vector<std::pair<size_t, std::vector<Member>>> Opened;
  /// Two libraries that have one of these can't be in one program.
  std::vector<std::string> Guards;
  bool IsJoined = false;

  void forEachObject(function_ref<void(const Member &)> Visit) const {
    for (const std::vector<Member> &Objects : make_second_range(Opened))
      for_each(Objects, Visit);
  }
};

class Joiner {
public:
  Joiner(MemberReader &Reader, std::vector<Member> Inputs,
         std::vector<Member> Dependencies)
      : Reader(Reader), Members(std::move(Inputs)), InputCount(Members.size()) {
    std::move(Dependencies.begin(), Dependencies.end(),
              std::back_inserter(Members));
  }

  Contents run() {
    if (Reader.abi())
      findClangLibraries();
    else
      findGccLibraries();
    for (size_t Index = InputCount; Index != Members.size(); ++Index)
      if (Members[Index].offloads())
        Candidates.emplace_back()
            .Opened.emplace_back(Index, std::vector<Member>())
            .second.push_back(std::move(Members[Index]));
    findOverridden();
    choose();
    return collect();
  }

private:
  void noteClosed(const Member &Registration) {
    for (const DeviceImage &Image : Registration.File.Images)
      for (const Symbol &Each : Image.Symbols)
        if (Image.IsLinked)
          Result.Closed.try_emplace(Each.Name, Registration.File.Path);
  }

  void findClangLibraries() {
    MapVector<StringRef, std::vector<size_t>> ById;
    for (size_t Index = 0; Index != Members.size(); ++Index)
      for (const Symbol &Each : Members[Index].File.Symbols)
        if (StringRef Id = Each.Name; Id.consume_front(RegistrarPrefix) &&
                                      (Each.isDefined() || !Each.IsOptional))
          ById[Id].push_back(Index);
    for (const auto &[Id, Indices] : ById) {
      Candidate Library;
      if (all_of(Indices, [&, Id = Id](size_t Index) {
            return openClangMember(Index, Id, Library);
          }))
        Candidates.push_back(std::move(Library));
      else
        for (size_t Index : Indices)
          noteClosed(Members[Index]);
    }
  }

  bool openClangMember(size_t Index, StringRef Id, Candidate &Into) {
    const HostFile &File = Members[Index].File;
    std::vector<Member> &Objects =
        Into.Opened.emplace_back(Index, std::vector<Member>()).second;
    if (File.Images.empty()) {
      std::optional<std::string> Bytes = undoEdits(File, Id, *Reader.abi());
      return Bytes &&
             read({File.Path, File.Name, File.MemberName, Reader.keep(*Bytes)},
                  Objects);
    }
    // The registration goes, unless `ld -r` has put other code with it.
    return all_of(File.Symbols,
                  [&](const Symbol &Each) {
                    if (StringRef Held = Each.Name;
                        Held.consume_front(GuardPrefix) &&
                        all_of(Held, isHexDigit))
                      Into.Guards.push_back(Each.Name.str());
                    return !Each.isDefined() || Each.Link == Linkage::Local ||
                           hasPrefix(Each.Name, "__ompnames_");
                  }) &&
           !File.Elf.findSection(KeptCodeSection);
  }

  void findGccLibraries() {
    for (size_t Index = 0; Index != Members.size(); ++Index) {
      const HostFile &File = Members[Index].File;
      const ElfFile::Section *Kept = File.Elf.findSection(KeptObjectsSection);
      Candidate Library;
      std::vector<Member> &Objects =
          Library.Opened.emplace_back(Index, std::vector<Member>()).second;
      Mappings None;
      std::vector<Part> Parts;
      if (Kept && !hasPrefix(Kept->Contents, "!<thin>"))
        consumeError(
            splitIntoParts({Kept->Contents, File.Path}, None).moveInto(Parts));
      if (Parts.empty() ||
          !all_of(Parts,
                  [&](const Part &Each) { return read(Each, Objects); }) ||
          !definesNoMore(File, Objects)) {
        noteClosed(Members[Index]);
        continue;
      }
      for (const Part &Each : Parts)
        Library.Guards.push_back(std::to_string(hashBytes(Each.Bytes)));
      Candidates.push_back(std::move(Library));
    }
  }

  /// False if `ld -r` has put other code with it, which would be lost.
  static bool definesNoMore(const HostFile &Merged, ArrayRef<Member> Objects) {
    DenseSet<StringRef> Names;
    for (const Member &Each : Objects)
      for (const Symbol &Own : Each.File.Symbols)
        Names.insert(Own.Name);
    return all_of(Merged.Symbols, [&](const Symbol &Each) {
      return Each.Link != Linkage::Strong || Each.IsHidden ||
             Names.count(Each.Name);
    });
  }

  bool read(const Part &From, std::vector<Member> &Into) {
    Expected<Member> Object = Reader.read(From);
    if (!Object) {
      consumeError(Object.takeError());
      return false;
    }
    Into.push_back(std::move(*Object));
    return true;
  }

  void findOverridden() {
    DenseMap<StringRef, Linkage> Seen;
    auto Add = [&](const Member &Object) {
      for (const Symbol &Each : Object.DeviceSymbols)
        if ((Each.Link == Linkage::Strong || Each.Link == Linkage::Weak) &&
            Seen.try_emplace(Each.Name, Each.Link).first->second != Each.Link)
          Overridden.insert(Each.Name);
    };
    for_each(Members, Add);
    for (const Candidate &Library : Candidates)
      Library.forEachObject(Add);
  }

  /// What it defines, and must yet share with the others that do: inline and
  /// template variables, and symbols that are both weak and strong.
  std::vector<StringRef> sharedSymbolsOf(const Member &Object) const {
    std::vector<StringRef> Names;
    for (const Symbol *Each : Object.variables())
      if (Each->Link == Linkage::Shared)
        Names.push_back(Each->Name);
    for (const Symbol &Each : Object.DeviceSymbols)
      if (Each.isDefined() && Overridden.count(Each.Name))
        Names.push_back(Each.Name);
    return Names;
  }

  void take(const Member &Object) {
    Taken.push_back(&Object);
    for (const Symbol &Each : Object.DeviceSymbols)
      if (Each.isExternal())
        Defined.insert(Each.Name);
  }

  void take(Candidate &Library) {
    if (!std::exchange(Library.IsJoined, true))
      Library.forEachObject([&](const Member &Each) { take(Each); });
  }

  void choose() {
    DenseMap<StringRef, Candidate *> Providers;
    MapVector<StringRef, std::vector<Candidate *>> Sharers;
    for (Candidate &Library : Candidates) {
      for (const std::string &Guard : Library.Guards)
        Sharers[Guard].push_back(&Library);
      Library.forEachObject([&](const Member &Object) {
        for (const Symbol &Each : Object.DeviceSymbols)
          if (Each.isExternal())
            Providers.try_emplace(Each.Name, &Library);
        for (StringRef Name : sharedSymbolsOf(Object))
          Sharers[Name].push_back(&Library);
      });
    }
    auto TakeAll = [&](const std::vector<Candidate *> &Libraries) {
      for (Candidate *Each : Libraries)
        take(*Each);
    };
    for (size_t Index = 0; Index != InputCount; ++Index)
      take(Members[Index]);
    for (const std::vector<Candidate *> &Libraries : make_second_range(Sharers))
      if (Libraries.front() != Libraries.back())
        TakeAll(Libraries);
    for (size_t Next = 0; Next != Taken.size(); ++Next) {
      const Member &Object = *Taken[Next];
      for (StringRef Name : sharedSymbolsOf(Object))
        TakeAll(std::exchange(Sharers[Name], {}));
      for (const Symbol &Each : Object.DeviceSymbols)
        if (Candidate *Provider = Each.isDefined() || Defined.count(Each.Name)
                                      ? nullptr
                                      : Providers.lookup(Each.Name))
          take(*Provider);
    }
  }

  /// The same for a unit in whichever library it was, as the edits differ.
  static std::string identityOf(const Member &Object) {
    std::string Key =
        Object.HasGccCode ? std::to_string(hashBytes(Object.File.Bytes)) : "";
    for (const DeviceImage &Piece : Object.code())
      Key += std::to_string(hashBytes(Piece.Bytes));
    for (const Symbol &Each : Object.File.Symbols)
      if (Each.Link == Linkage::Strong && !hasPrefix(Each.Name, "."))
        Key += ' ' + Each.Name.str();
    return Key;
  }

  Contents collect() {
    std::map<size_t, std::vector<Member> *> Replacements;
    for (Candidate &Library : Candidates) {
      if (!Library.IsJoined)
        continue;
      if (Reader.abi())
        Result.Guards.insert(Library.Guards.begin(), Library.Guards.end());
      for (auto &[Index, Objects] : Library.Opened)
        Replacements[Index] = &Objects;
    }
    std::set<std::string> Units;
    for (size_t Index = 0; Index != InputCount; ++Index)
      if (Members[Index].offloads())
        Units.insert(identityOf(Members[Index]));
    for (size_t Index = 0; Index != Members.size(); ++Index) {
      if (auto Found = Replacements.find(Index); Found != Replacements.end()) {
        for (Member &Object : *Found->second)
          if (Units.insert(identityOf(Object)).second)
            Result.Members.push_back(std::move(Object));
      } else if (Index < InputCount) {
        Result.Members.push_back(std::move(Members[Index]));
      }
    }
    return std::move(Result);
  }

  MemberReader &Reader;
  /// The inputs, and then the dependencies.
  std::vector<Member> Members;
  size_t InputCount;
  std::vector<Candidate> Candidates;
  std::vector<const Member *> Taken;
  DenseSet<StringRef> Defined, Overridden;
  Contents Result;
};

} // namespace

Contents join(MemberReader &Reader, std::vector<Member> Inputs,
              std::vector<Member> Dependencies) {
  return Joiner(Reader, std::move(Inputs), std::move(Dependencies)).run();
}

} // namespace ompnames::dlink
