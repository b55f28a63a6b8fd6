//===- Joining.cpp - Open the libraries whose device code others need -----===//
//
// Each library from dlink has an image of its own. So a device variable that
// two of them define exists twice, and a call from one into the other can't be
// linked:
//
//   libcounter.a   defines `count` and `take()`
//   first.o        has a kernel that calls `take()`
//
// One image must hold both. The steps:
//
// 1. Find the candidates: each library whose objects can be had again, and each
//    loose object of a dependency.
// 2. Take the inputs.
// 3. Take all candidates that define one variable, or that hold one unit.
// 4. As a linker does with an archive, take the first candidate that defines a
//    symbol which the taken objects lack, until none is added.
// 5. Put each taken library's objects in the place of its members, and keep one
//    of each unit.
//
//===----------------------------------------------------------------------===//

#include "dlink/clang/Steps.h"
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
  bool IsLoose = false, IsJoined = false;

  std::vector<Member> &open(size_t Index) {
    return Opened.emplace_back(Index, std::vector<Member>()).second;
  }
  void forEachObject(function_ref<void(const Member &)> Visit) const {
    for (const std::vector<Member> &Objects : make_second_range(Opened))
      for_each(Objects, Visit);
  }
};

class Joiner {
public:
  Joiner(MemberReader &Reader, std::vector<Member> Inputs,
         std::vector<Member> Dependencies, WarningHandler Warn)
      : Reader(Reader), Warn(Warn), Members(std::move(Inputs)),
        InputCount(Members.size()) {
    std::move(Dependencies.begin(), Dependencies.end(),
              std::back_inserter(Members));
  }

  Contents run() {
    if (Reader.abi())
      findClangLibraries();
    else
      findGccLibraries();
    for (size_t Index = InputCount; Index != Members.size(); ++Index)
      if (Members[Index].offloads()) {
        Candidates.emplace_back().IsLoose = true;
        Candidates.back().open(Index).push_back(std::move(Members[Index]));
      }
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
      if (StringRef Id = libraryOf(Members[Index].File);
          Id.consume_front(RegistrarPrefix))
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
    std::vector<Member> &Objects = Into.open(Index);
    if (File.Images.empty()) {
      std::optional<std::string> Bytes = undoEdits(File, Id, *Reader.abi());
      return Bytes &&
             read({File.Path, File.Name, File.MemberName, Reader.keep(*Bytes)},
                  Objects);
    }
    // The registration goes, unless `ld -r` has put other code with it.
    for (const Symbol &Named : File.Symbols) {
      if (Named.isExternal() && !hasPrefix(Named.Name, "__ompnames_"))
        return false;
      if (StringRef Held = Named.Name;
          Held.consume_front(GuardPrefix) && all_of(Held, isHexDigit))
        Into.Guards.push_back(Named.Name.str());
    }
    return !File.Elf.findSection(KeptCodeSection);
  }

  void findGccLibraries() {
    for (size_t Index = 0; Index != Members.size(); ++Index) {
      const HostFile &File = Members[Index].File;
      const ElfFile::Section *Kept = File.Elf.findSection(KeptObjectsSection);
      Candidate Library;
      std::vector<Member> &Objects = Library.open(Index);
      Mappings None;
      std::vector<Part> Parts;
      if (Kept && !hasPrefix(Kept->Contents, "!<thin>"))
        succeeds(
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
    return all_of(Merged.Symbols, [&](const Symbol &Named) {
      return Named.Link != Linkage::Strong || Named.IsHidden ||
             Names.count(Named.Name);
    });
  }

  bool succeeds(Error Failure) {
    if (!Failure)
      return true;
    Warn(toString(std::move(Failure)) + "; so its library can't be joined");
    return false;
  }

  bool read(const Part &From, std::vector<Member> &Into) {
    Expected<Member> Object = Reader.read(From);
    if (Object)
      Into.push_back(std::move(*Object));
    return succeeds(Object.takeError());
  }

  void take(const Member &Object) {
    Taken.push_back(&Object);
    for (auto [Name, Part] : Object.Share.Roles)
      if (isDefinition(Part))
        Defined.insert(Name);
  }

  void take(Candidate *Library) {
    if (Library && !std::exchange(Library->IsJoined, true))
      Library->forEachObject([&](const Member &Object) { take(Object); });
  }

  /// Null stands for the inputs.
  void takeIfSeveral(ArrayRef<Candidate *> Sharers) {
    if (any_of(Sharers,
               [&](Candidate *Other) { return Other != Sharers.front(); }))
      for (Candidate *Library : Sharers)
        take(Library);
  }

  /// As a linker does, this takes no loose object for a second strong
  /// definition.
  std::vector<Candidate *> sharersOf(const SharedSymbol &Shared) {
    std::vector<Candidate *> Sharers;
    for (auto [Index, Part] : Shared.Holders) {
      Candidate *Holder = Offered[Index].second;
      bool IsLoose = Holder && Holder->IsLoose;
      if (Shared.Why != Reason::Use && isDefinition(Part) &&
          !(IsLoose && Part == Role::Owns && Shared.Why == Reason::Variable))
        Sharers.push_back(Holder);
    }
    return Sharers;
  }

  void choose() {
    for (size_t Index = 0; Index != InputCount; ++Index)
      take(*Offered.emplace_back(&Members[Index], nullptr).first);
    MapVector<StringRef, std::vector<Candidate *>> ByGuard;
    for (Candidate &Library : Candidates) {
      for (const std::string &Guard : Library.Guards)
        ByGuard[Guard].push_back(&Library);
      Library.forEachObject([&](const Member &Object) {
        Offered.emplace_back(&Object, &Library);
      });
    }
    for (const std::vector<Candidate *> &Sharers : make_second_range(ByGuard))
      takeIfSeveral(Sharers);

    std::vector<const DeviceShare *> Shares;
    for (const Member *Object : make_first_range(Offered))
      Shares.push_back(&Object->Share);
    DenseMap<StringRef, Candidate *> Providers;
    for (const SharedSymbol &Shared : findSharedSymbols(Shares)) {
      takeIfSeveral(sharersOf(Shared));
      for (auto [Index, Part] : Shared.Holders)
        if (isDefinition(Part))
          Providers.try_emplace(Shared.Name, Offered[Index].second);
    }
    for (size_t Next = 0; Next != Taken.size(); ++Next)
      for (StringRef Name : make_first_range(Taken[Next]->Share.Roles))
        if (!Defined.count(Name))
          take(Providers.lookup(Name));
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
      for (auto &[Index, Opened] : Library.Opened) {
        Replacements[Index] = &Opened;
        for (const DeviceImage &Image : Members[Index].File.Images)
          if (Image.IsLinked && Image.Format == ImageFormat::Bitcode)
            Result.JitTargets.insert(Image.Device);
      }
    }
    std::set<std::string> Units;
    for (size_t Index = 0; Index != InputCount; ++Index)
      if (Members[Index].offloads())
        Units.insert(identityOf(Members[Index]));
    for (size_t Index = 0; Index != Members.size(); ++Index) {
      if (auto Opened = Replacements.find(Index);
          Opened != Replacements.end()) {
        for (Member &Object : *Opened->second)
          if (Units.insert(identityOf(Object)).second)
            Result.Members.push_back(std::move(Object));
      } else if (Index < InputCount) {
        Result.Members.push_back(std::move(Members[Index]));
      }
    }
    return std::move(Result);
  }

  MemberReader &Reader;
  WarningHandler Warn;
  /// The inputs, and then the dependencies.
  std::vector<Member> Members;
  size_t InputCount;
  /// The libraries, and then the dependencies' loose objects.
  std::vector<Candidate> Candidates;
  /// Every object that could go into the image, with its candidate or null.
  std::vector<std::pair<const Member *, Candidate *>> Offered;
  std::vector<const Member *> Taken;
  DenseSet<StringRef> Defined;
  Contents Result;
};

} // namespace

Contents join(MemberReader &Reader, std::vector<Member> Inputs,
              std::vector<Member> Dependencies, WarningHandler Warn) {
  return Joiner(Reader, std::move(Inputs), std::move(Dependencies), Warn).run();
}

} // namespace ompnames::dlink
