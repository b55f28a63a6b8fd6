//===- ToolHash.cpp - Hash the programs and libraries of a device link ----===//

#include "dlink/clang/ToolHash.h"
#include "ompnames/Hash.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace ompnames::dlink {

namespace {

class ToolSummary {
public:
  std::string Text;
  /// Clang's later steps look in these too.
  std::set<std::string> Folders,
      Libraries = {"ompdevice", "c", "m", "clang_rt.builtins"};

  void addWord(StringRef Word) {
    // Clang 14 names its temporary files.
    if (!Word.contains("/ompnames-"))
      Text += Word.str() + '\n';
    for (StringRef Value : split(Word, '=')) {
      if (Value.consume_front("-l"))
        Libraries.insert(Value.str());
      else if (Value.consume_front("-L") || sys::fs::is_directory(Value))
        Folders.insert(Value.str());
      else
        addFile(Value);
    }
  }

  void addFile(const Twine &Name) {
    std::string Path = Name.str();
    sys::fs::file_status Status;
    if (sys::fs::status(Path, Status) || !sys::fs::is_regular_file(Status) ||
        !Seen.insert(Status.getUniqueID()).second)
      return;
    Mappings Memory;
    std::vector<Part> Parts;
    if (any_of(std::array{".a", ".bc", ".o"},
               [&](StringRef End) { return hasSuffix(Path, End); }))
      consumeError(readParts(Path, Memory).moveInto(Parts));
    for (const Part &Code : Parts)
      Text += hexDigits(hashBytes(Code.Bytes));
    if (Parts.empty())
      Text +=
          utostr(Status.getSize()) + ' ' +
          itostr(Status.getLastModificationTime().time_since_epoch().count());
  }

private:
  std::set<sys::fs::UniqueID> Seen;
};

} // namespace

Expected<uint64_t> hashTools(const Clang &Compiler, const ImagePlan &Plan) {
  Command Words = Plan.Flags;
  Words.emplace_back("/dev/null");
  Expected<Command> Planned = Compiler.plan(Words);
  if (!Planned)
    return Planned.takeError();

  ToolSummary Summary;
  append_range(Words, Compiler.ExtraArgs);
  Summary.Text = OMPNAMES_VERSION + llvm::join(Words, "\n");
  Summary.addFile(Compiler.Path);
  for (StringRef Word : *Planned)
    Summary.addWord(Word);

  std::string Prefix = Compiler.BinFolder + "/..";
  Summary.Folders.insert({Prefix, Prefix + "/lib",
                          Prefix + "/lib/" + Plan.Device.Triple,
                          Prefix + "/lib/clang/" + utostr(Compiler.Abi.Major) +
                              "/lib/" + Plan.Device.Triple,
                          "/usr/local/lib", "/usr/local/cuda"});
  for (StringRef Folder : Summary.Folders)
    for (StringRef Name : Summary.Libraries) {
      Summary.addFile(Folder + (Name.consume_front(":")
                                    ? "/" + Name.str()
                                    : "/lib" + Name.str() + ".a"));
      Summary.addFile(Folder + "/lib" + Name + ".so");
    }
  for (StringRef Program :
       {"clang", "clang-nvlink-wrapper", "ld", "ld.lld", "nvlink", "ptxas"}) {
    if (std::string Path; !errorToBool(findProgram(Program).moveInto(Path)))
      Summary.addFile(Path);
    for (StringRef Folder : Summary.Folders)
      Summary.addFile(Folder + "/bin/" + Program);
  }
  return hashBytes(Summary.Text);
}

} // namespace ompnames::dlink
