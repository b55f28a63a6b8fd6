//===- Verifier.cpp - Judge files and folders -----------------------------===//
//
// Objects and archives that are named together are one link. A program or a
// shared library is judged with the libraries that it needs. In a folder each
// archive is a link of its own, and objects are only evidence.
//
//===----------------------------------------------------------------------===//

#include "verify/Verifier.h"
#include "object/Folder.h"
#include "verify/checks/Checks.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace ompnames::verify {

Severity Report::worst() const {
  Severity Worst = Severity::Note;
  for (const Finding &Each : Found)
    Worst = std::max(Worst, Each.Level);
  return Worst;
}

std::vector<StringRef> Report::gaps() const {
  SetVector<StringRef> Gaps;
  for (const Finding &Each : Found)
    if (!Each.Gap.empty())
      Gaps.insert(Each.Gap);
  return {Gaps.begin(), Gaps.end()};
}

namespace {

Report startReport(const std::string &Path, const HostFiles &Files) {
  Report Started{Path, /*Offloads=*/false, {}, /*IsEmpty=*/true};
  for (const HostFile *File : Files) {
    Started.Offloads |= File->offloads() || File->hasAnyForeignCode();
    Started.IsEmpty &= !File->offloads() || File->hasOnlyEmptyImages();
  }
  return Started;
}

class Verifier {
public:
  explicit Verifier(const Options &Wanted) : Wanted(Wanted) {}

  /// Every input must be offered before any is judged.
  void offer(const Input &Read) {
    if (Read.isLinked())
      Libraries.offer(Read.Files.front());
    else
      for (const HostFile &File : Read.Files)
        Objects.offer(File);
  }

  /// Gives a report for each input, in order.
  std::vector<Report> judgeNamed(ArrayRef<const Input *> Inputs) {
    std::vector<const Input *> Unlinked;
    HostFiles Shared;
    for (const Input *Given : Inputs)
      if (!Given->isLinked())
        Unlinked.push_back(Given);
      else if (!Given->Files.front().isProgram())
        Shared.push_back(&Given->Files.front());
    std::vector<Report> OfLink = judgeLink(Unlinked, Shared), Reports;
    auto Next = OfLink.begin();
    for (const Input *Each : Inputs)
      Reports.push_back(Each->isLinked() ? judgeLinked(Each->Files.front())
                                         : std::move(*Next++));
    return Reports;
  }

  void judgeFolder(const std::string &Path, const Folder &Tree,
                   std::vector<Report> &Into) {
    size_t First = Into.size();
    for (const auto &[File, Why] : Tree.Unreadable)
      Into.push_back(unreadable(File, Why));
    HostFiles Loose;
    for (const Input &Read : Tree.Inputs) {
      bool IsObject = !Read.isLinked() && Read.Files.front().MemberName.empty();
      if (IsObject && Read.Files.front().offloads())
        Loose.push_back(&Read.Files.front());
      if (IsObject)
        continue;
      Report Judged = std::move(judgeNamed(&Read).front());
      // Among others, a file without OpenMP's kernels needs no target.
      if (Judged.IsEmpty)
        erase_if(Judged.Found, [](const Finding &Found) {
          return Found.Kind == Id::MissingTarget ||
                 Found.Kind == Id::UnknownTarget;
        });
      if (!Judged.IsEmpty || any_of(Judged.Found, [&](const Finding &Found) {
            return Judged.Offloads || Found.Kind == Id::NoTarget;
          }))
        Into.push_back(std::move(Judged));
    }
    Part Whole{Path, Path, "", {}};
    for (const std::string &Link : Tree.LinksOut)
      Audit.report(Whole, unchecked("links that lead out of it"), Id::LinkOut,
                   "the symbolic link " + Link + " leads out of it",
                   "name that link too");
    if (any_of(drop_begin(Into, First),
               [](const Report &Judged) { return !Judged.IsEmpty; })) {
      if (!Tree.LinksOut.empty())
        Into.push_back({Path, true, takeFindings()});
      return;
    }
    HostFiles Files =
        Wanted.RequirePlugin == Required::None ? HostFiles() : Loose;
    for (const Input &Each : Tree.Inputs)
      if (Each.Files.front().hasAnyForeignCode())
        Files.push_back(&Each.Files.front());
    judgeWhole(Whole, Files);
    if (Wanted.RequirePlugin != Required::None &&
        Tree.Inputs.size() == Loose.size())
      Audit.report(Whole, Severity::Unknown, Id::NoProgram,
                   "it has no program or library, so nothing shows that one "
                   "was built with the plugin",
                   "build a program, or name the objects of one link");
    else if (!Loose.empty())
      Audit.report(Whole, unchecked("its objects"), Id::NoProgram,
                   "it has objects that offload, but no program or "
                   "library that does",
                   "build a program, or name the objects of one link");
    Into.push_back({Path, !Loose.empty(), takeFindings()});
  }

  /// Adds the faults that only the objects of a linked file show. The file
  /// itself settles what they leave in doubt.
  void judgeObjectsOf(Report &Linked, const HostFiles &Files) {
    Link Whole(Files);
    checkCollisions(Audit, Whole.offloading(), &Whole);
    checkLaunchers(Audit, Whole);
    checkMixing(Audit, Whole);
    std::set<std::pair<Id, std::string>> Faults;
    for (const Finding &Found : Linked.Found)
      if (Found.Level == Severity::Fault)
        Faults.emplace(Found.Kind, Found.Entry);
    for (Finding &Found : takeFindings())
      if (Found.Level == Severity::Fault &&
          !Faults.count({Found.Kind, Found.Entry}))
        Linked.Found.push_back(std::move(Found));
  }

  Report unreadable(const std::string &Path, const std::string &Why) {
    Audit.report(
        {Path, Path, "", {}}, Severity::Unreadable, Id::Unreadable, Why,
        "give an intact object, archive, shared library or executable");
    return {Path, false, takeFindings()};
  }

private:
  Findings takeFindings() { return std::exchange(Audit.Found, {}); }

  void judgeWhole(const Part &Whole, const HostFiles &Files,
                  bool NeedsTargets = true) {
    if (NeedsTargets)
      for (const Target &Device : Wanted.Expected)
        checkTarget(Audit, Whole, Files, Device);
    checkNames(Audit, Whole, Files, Wanted.RequirePlugin);
  }

  std::vector<Report> judgeLink(ArrayRef<const Input *> Inputs,
                                const HostFiles &Shared) {
    HostFiles Files;
    for (const Input *Each : Inputs)
      for (const HostFile &File : Each->Files) {
        if (!File.IsLinked)
          Files.push_back(&File);
        if (File.offloads())
          checkTables(Audit, File);
        noteOtherCode(Audit, File);
        // `clang -r` has linked its device code already.
        if (Ties None(Audit); !File.IsLinked && File.registersTable())
          checkRepeatedKernels(Audit, File, None);
        if (File.IsLinkerScript)
          Audit.report(File,
                       unchecked("the files that this linker script names"),
                       Id::LinkerScript, "it is a linker script",
                       "verify the files that it names");
      }
    Link Whole(Files, Shared);
    if (!Whole.offloading().empty())
      noteRegionsOnHost(Audit, Whole.taken());
    checkDeviceSymbols(Audit, Whole);
    checkFortranRuntime(Audit, Whole);
    checkCollisions(Audit, Whole.offloading(), &Whole);
    checkLaunchers(Audit, Whole);
    checkWeakSymbols(Audit, Whole);
    checkVariableCopies(Audit, Whole);
    checkMixing(Audit, Whole);

    std::vector<Report> Reports;
    StringMap<size_t> Positions;
    bool HasKernels =
        any_of(Whole.offloading(), std::mem_fn(&HostFile::hasClangKernels));
    for (const Input *Read : Inputs) {
      Positions[Read->Path] = Reports.size();
      HostFiles Members;
      append_range(Members, make_pointer_range(Read->Files));
      Reports.push_back(startReport(Read->Path, Members));
      // Beside others, an object without regions needs no target.
      bool HasEntries = any_of(Members, [&](const HostFile *File) {
        return !Audit.itemsOf(*File).empty() || File->HasGccBytecode;
      });
      judgeWhole({Read->Path, Read->Path, "", {}}, Members,
                 (!Reports.back().IsEmpty && (HasEntries || !HasKernels)) ||
                     Whole.offloading().empty() || Inputs.size() == 1);
    }
    for (Finding &Each : takeFindings())
      Reports[Positions[Each.Path]].Found.push_back(std::move(Each));
    return Reports;
  }

  /// Many programs may need one library.
  const Findings &findingsOf(const HostFile &File) {
    auto [Slot, IsNew] = OfLinkedFile.try_emplace(&File);
    if (IsNew) {
      checkTables(Audit, File);
      checkRepeatedKernels(Audit, File, Objects);
      checkLaunchers(Audit, File, Objects);
      checkWeakSymbols(Audit, File);
      checkReferencePointers(Audit, File);
      Slot->second = takeFindings();
    }
    return Slot->second;
  }

  Report judgeLinked(const HostFile &Root) {
    Process Loaded =
        Wanted.FollowNeeded ? Libraries.load(Root) : Process{{&Root}, {}};
    HostFiles Offloading;
    copy_if(Loaded.Files, std::back_inserter(Offloading),
            std::mem_fn(&HostFile::offloads));
    Report Result = startReport(Root.Path, Loaded.Files);
    for (const HostFile *Each : Offloading)
      append_range(Result.Found, findingsOf(*Each));

    for (const HostFile *File : Loaded.Files) {
      noteOtherCode(Audit, *File);
      noteFreedHeap(Audit, *File);
    }
    for (const Process::Absence &Each : Loaded.Missing)
      Audit.report(
          *Each.Needer, unchecked(Each.Name.str()), Id::NeededNotFound,
          "it needs " + Each.Name + ", which can't be found or read",
          "name that library too, or put its folder in LD_LIBRARY_PATH");
    if (!Offloading.empty()) {
      noteRegionsOnHost(Audit, Loaded.Files);
      checkSharedRegionIds(Audit, Loaded);
      checkLaunchers(Audit, Loaded);
      checkVariableCopies(Audit, Loaded);
      checkRequirements(Audit, Offloading);
      checkRuntimeVersion(Audit, Loaded);
      checkRuntimes(Audit, Loaded);
      if (Wanted.FollowNeeded)
        checkLoading(Audit, Loaded, Libraries);
    }
    judgeWhole(Root, Loaded.Files);
    append_range(Result.Found, takeFindings());
    return Result;
  }

  const Options &Wanted;
  Context Audit;
  Loader Libraries;
  Ties Objects{Audit};
  std::map<const HostFile *, Findings> OfLinkedFile;
};

} // namespace

std::vector<Report> verifyInputs(ArrayRef<Input> Inputs,
                                 const Options &Wanted) {
  Verifier Judge(Wanted);
  std::vector<const Input *> Named;
  for (const Input &Each : Inputs)
    Judge.offer(*Named.emplace_back(&Each));
  return Judge.judgeNamed(Named);
}

std::vector<Report> verifyPaths(ArrayRef<std::string> Paths,
                                const Options &Wanted) {
  Verifier Judge(Wanted);
  SetVector<StringRef> Distinct(Paths.begin(), Paths.end());
  std::map<StringRef, Folder> Folders;
  std::list<Input> Inputs;
  std::vector<const Input *> Named;
  StringMap<Report> OfFile;
  for (StringRef Path : Distinct) {
    if (sys::fs::is_directory(Path)) {
      for (const Input &Each : (Folders[Path] = readFolder(Path)).Inputs)
        Judge.offer(Each);
    } else if (Expected<Input> Read = readInput(Path)) {
      Judge.offer(*Named.emplace_back(&Inputs.emplace_back(std::move(*Read))));
    } else {
      OfFile[Path] = Judge.unreadable(Path.str(), toString(Read.takeError()));
    }
  }
  HostFiles Objects;
  for (StringRef Path : Wanted.Objects) {
    Expected<Input> Read = readInput(Path);
    if (!Read)
      return {Judge.unreadable(Path.str(), toString(Read.takeError()))};
    Judge.offer(Inputs.emplace_back(std::move(*Read)));
    append_range(Objects, make_pointer_range(Inputs.back().Files));
  }
  for (Report &Each : Judge.judgeNamed(Named))
    OfFile[Each.Path] = Each;

  std::vector<Report> Reports;
  for (StringRef Path : Distinct) {
    if (auto Found = Folders.find(Path); Found != Folders.end())
      Judge.judgeFolder(Path.str(), Found->second, Reports);
    else
      Reports.push_back(std::move(OfFile[Path]));
  }
  if (!Reports.empty())
    Judge.judgeObjectsOf(Reports.front(), Objects);
  return Reports;
}

} // namespace ompnames::verify
