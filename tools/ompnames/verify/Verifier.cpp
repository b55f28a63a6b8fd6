//===- Verifier.cpp - Judge files and folders -----------------------------===//
//
// Objects and archives that are named together are one link. A program or a
// shared library is judged with the libraries that it needs. In a folder each
// archive is a link of its own, and objects are only evidence.
//
//===----------------------------------------------------------------------===//

#include "verify/Verifier.h"
#include "verify/Checks.h"
#include "verify/Folder.h"
#include "verify/Ties.h"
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

bool isLinked(const Input &Read) {
  return Read.Files.size() == 1 && Read.Files.front().IsLinked &&
         Read.Files.front().MemberName.empty();
}

class Verifier {
public:
  explicit Verifier(const Options &Wanted) : Wanted(Wanted) {}

  /// Every input must be offered before any is judged.
  void offer(const Input &Read) {
    if (isLinked(Read))
      Libraries.offer(Read.Files.front());
    else
      for (const HostFile &File : Read.Files)
        Objects.offer(File);
  }

  /// Gives a report for each input, in order.
  std::vector<Report> judgeNamed(ArrayRef<const Input *> Inputs) {
    std::vector<const Input *> Unlinked;
    copy_if(Inputs, std::back_inserter(Unlinked),
            [](const Input *Each) { return !isLinked(*Each); });
    std::vector<Report> OfLink = judgeLink(Unlinked), Reports;
    auto Next = OfLink.begin();
    for (const Input *Each : Inputs)
      Reports.push_back(isLinked(*Each) ? judgeLinked(Each->Files.front())
                                        : std::move(*Next++));
    return Reports;
  }

  void judgeFolder(const std::string &Path, const Folder &Tree,
                   std::vector<Report> &Into) {
    size_t First = Into.size();
    for (const auto &[File, Why] : Tree.Unreadable)
      Into.push_back(unreadable(File, Why));
    HostFiles Loose;
    for (const Input &Each : Tree.Inputs) {
      bool IsObject = !isLinked(Each) && Each.Files.front().MemberName.empty();
      if (IsObject && Each.Files.front().offloads())
        Loose.push_back(&Each.Files.front());
      if (!IsObject)
        if (Report Judged = std::move(judgeNamed(&Each).front());
            Judged.Offloads)
          Into.push_back(std::move(Judged));
    }
    if (Into.size() != First)
      return;
    Part Whole{Path, Path, "", {}};
    judgeWhole(Whole, Wanted.RequirePlugin ? Loose : HostFiles());
    if (!Loose.empty())
      Known
          .about(Whole)(Severity::Note, "no-program",
                        "it has objects that offload, but no program or "
                        "library that does",
                        "build a program, or name the objects of one link")
          .Gap = "its objects";
    Into.push_back({Path, !Loose.empty(), takeFindings()});
  }

  Report unreadable(const std::string &Path, const std::string &Why) {
    Known.about({Path, Path, "", {}})(
        Severity::Unreadable, "unreadable", Why,
        "give an intact object, archive, shared library or executable");
    return {Path, false, takeFindings()};
  }

private:
  Findings takeFindings() { return std::exchange(Known.Found, {}); }

  void judgeFile(const HostFile &File) {
    checkRegistration(Known, File);
    checkEntries(Known, File);
    noteStubs(Known, File);
  }

  void judgeWhole(const Part &Whole, const HostFiles &Files) {
    for (const Target &Each : Wanted.Expected)
      checkTarget(Known, Whole, Files, Each);
    checkNames(Known, Whole, Files, Wanted.RequirePlugin);
  }

  std::vector<Report> judgeLink(ArrayRef<const Input *> Inputs) {
    HostFiles Files;
    for (const Input *Each : Inputs)
      for (const HostFile &File : Each->Files) {
        if (!File.IsLinked)
          Files.push_back(&File);
        if (File.offloads())
          judgeFile(File);
        // `clang -r` has linked its device code already.
        if (Ties None(Known); !File.IsLinked && File.registersTable())
          checkRepeatedKernels(Known, File, None);
        if (File.IsLinkerScript)
          Known
              .about(File)(Severity::Note, "linker-script",
                           "it is a linker script",
                           "verify the files that it names")
              .Gap = "the files that this linker script names";
      }
    Link Whole(Files);
    checkDeviceSymbols(Known, Whole);
    checkCollisions(Known, Whole.offloading(), &Whole);
    checkLaunchers(Known, Whole);
    checkWeakSymbols(Known, Whole);
    checkVariableCopies(Known, Whole);
    checkMixing(Known, Whole);

    std::vector<Report> Reports;
    StringMap<size_t> Positions;
    for (const Input *Each : Inputs) {
      judgeWhole({Each->Path, Each->Path, "", {}}, filesOf(*Each));
      Positions[Each->Path] = Reports.size();
      Reports.push_back({Each->Path, !Each->offloading().empty()});
    }
    for (Finding &Each : takeFindings())
      Reports[Positions[Each.Path]].Found.push_back(std::move(Each));
    return Reports;
  }

  /// Many programs may need one library.
  const Findings &findingsOf(const HostFile &File) {
    auto [Slot, IsNew] = OfLinkedFile.try_emplace(&File);
    if (IsNew) {
      judgeFile(File);
      checkRepeatedKernels(Known, File, Objects);
      checkLaunchers(Known, File, Objects);
      checkWeakSymbols(Known, File);
      checkReferencePointers(Known, File);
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
    Report Result{Root.Path, !Offloading.empty()};
    for (const HostFile *Each : Offloading)
      append_range(Result.Found, findingsOf(*Each));

    for (const Process::Absence &Each : Loaded.Missing)
      Known
          .about (*Each.Needer)(
              Severity::Note, "needed-not-found",
              "it needs " + Each.Name + ", which can't be found or read",
              "name that library too, or put its folder in LD_LIBRARY_PATH")
          .Gap = Each.Name.str();
    if (Result.Offloads) {
      checkSharedRegionIds(Known, Loaded);
      checkLaunchers(Known, Loaded);
      checkVariableCopies(Known, Loaded);
      checkRequirements(Known, Offloading);
      checkEntryFormats(Known, Offloading);
      checkRuntimes(Known, Loaded);
      if (Wanted.FollowNeeded)
        checkLoading(Known, Loaded, Libraries);
    }
    judgeWhole(Root, Offloading);
    append_range(Result.Found, takeFindings());
    return Result;
  }

  const Options &Wanted;
  Context Known;
  Loader Libraries;
  Ties Objects{Known};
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
  for (Report &Each : Judge.judgeNamed(Named))
    OfFile[Each.Path] = Each;

  std::vector<Report> Reports;
  for (StringRef Path : Distinct) {
    if (auto Found = Folders.find(Path); Found != Folders.end())
      Judge.judgeFolder(Path.str(), Found->second, Reports);
    else
      Reports.push_back(std::move(OfFile[Path]));
  }
  return Reports;
}

} // namespace ompnames::verify
