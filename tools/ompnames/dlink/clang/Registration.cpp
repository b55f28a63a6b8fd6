//===- Registration.cpp - The member that registers the images ------------===//
//
// Clang's own registration object won't serve in an archive: nothing refers to
// it, it claims every entry in the program, and from Clang 19 on it runs no
// earlier than a user's constructor may. This one is compiled from a few lines
// of C++ that need no header and no C++ library.
//
//===----------------------------------------------------------------------===//

#include "dlink/clang/Steps.h"
#include "ompnames/ClangNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ompnames::dlink {

namespace {

constexpr StringLiteral Declarations = R"cpp(
#define HIDDEN __attribute__((visibility("hidden")))
struct Entry { // Of a fixed table; later entries are only copied.
  void *Address;
  const char *Name;
  unsigned long Size;
  unsigned Flags, Reserved;
};
struct Image { const char *Start, *End; void *EntriesBegin, *EntriesEnd; };
struct Descriptor { int Count; Image *Images; void *EntriesBegin, *EntriesEnd; };
extern "C" {
void __tgt_register_lib(Descriptor *);
void __tgt_unregister_lib(Descriptor *);
int atexit(void (*)());
void *calloc(unsigned long, unsigned long);
void free(void *);
}
extern HIDDEN char Start[] asm("__start_" SECTION), Stop[] asm("__stop_" SECTION);
asm(".pushsection " SECTION ",\"awR\",%progbits\n.popsection");
)cpp";

// The runtime files a table under its first address. A section won't do for
// that: an empty one, such as that of a program with no region of its own, has
// the address of its neighbour. So the table is a copy, with room before it.
constexpr StringLiteral CopiedTable = R"cpp(
alignas(8) static char Storage[8 + ENTRY_BYTES + 8];
static void *const Table = Storage + 8;
static void *fillTable() {
  char *To = Storage + 8;
  for (const char *From = Start; From != Stop && To != Storage + 8 + ENTRY_BYTES;)
    *To++ = *From++;
  return To;
}
static void releaseTable() {}
)cpp";

// Rows and InMember begin with a spare element. A placeholder must overlap
// nothing that the program may map; its pages are never written.
constexpr StringLiteral FixedTable = R"cpp(
static const unsigned long RowCount = sizeof Rows / sizeof *Rows;
static void *const Table = Rows + 1;
static void *fillTable() {
  for (unsigned long Row = 1; Row != RowCount; ++Row)
    Rows[Row].Address =
        InMember[Row] ? InMember[Row]->Address : calloc(Rows[Row].Size + 1, 1);
  return Rows + RowCount;
}
static void releaseTable() {
  for (unsigned long Row = 1; Row != RowCount; ++Row)
    if (!InMember[Row])
      free(Rows[Row].Address);
}
)cpp";

// On Clang 14, and under --whole-archive, the device's linker may have put this
// code into a CPU's image, which the runtime loads under the lock that
// registering takes. It loads a temporary file, whose name changed in Clang 23.
constexpr StringLiteral ImageCheck = R"cpp(
struct Place { const char *File; void *Rest[3]; };
extern "C" {
__attribute__((weak)) int dladdr(const void *, Place *);
int fnmatch(const char *, const char *, int);
int dprintf(int, const char *, ...);
void _Exit(int);
}
static void refuseToRunInImage() {
  Place Own;
  if (!dladdr || !dladdr(Images, &Own) ||
      (fnmatch("/tmp/tmpfile_??????", Own.File, 0) &&
       fnmatch("*/tmpfile-??????.tmp", Own.File, 0)))
    return;
  dprintf(2, "error: a device image has taken in a library from ompnames dlink; "
             "give one dlink that library and the program's offloading objects\n");
  _Exit(1);
}
)cpp";

// Priority 1 comes after the `requires` constructors of Clang 14 to 18, which
// have 0, and before any of a user's. atexit also runs at dlclose, and ahead of
// the destructors of the runtime's own plugins.
constexpr StringLiteral Registrar = R"cpp(
static Descriptor Library asm(".omp_offloading.descriptor") = {
    sizeof Images / sizeof *Images, Images, Start, Stop};
static void unregisterLibrary() {
  __tgt_unregister_lib(&Library);
  releaseTable();
}
extern "C" HIDDEN __attribute__((constructor(1), noinline)) void REGISTRAR() {
  static bool Registered;
  if (Registered)
    return;
  Registered = true;
  refuseToRunInImage();
  Library.EntriesBegin = Table;
  Library.EntriesEnd = fillTable();
  for (Image &Each : Images) {
    Each.EntriesBegin = Library.EntriesBegin;
    Each.EntriesEnd = Library.EntriesEnd;
  }
  __tgt_register_lib(&Library);
  atexit(unregisterLibrary);
}
#define ANCHOR(Name) \
  extern "C" inline HIDDEN __attribute__((used)) void Name() { REGISTRAR(); }
)cpp";

/// A string literal that means the same to C++ and to the assembler.
std::string literal(StringRef Text) {
  std::string Literal = "\"";
  raw_string_ostream OS(Literal);
  for (unsigned char Byte : Text)
    if (isAlnum(Byte) || StringRef(" ./_-").contains(Byte))
      OS << Byte;
    else
      OS << format("\\%03o", Byte);
  OS << '"';
  return OS.str();
}

std::string imageFileName(size_t Index) { return "image" + utostr(Index); }

void printImages(raw_ostream &OS, ArrayRef<Image> Images, const ClangAbi &Abi,
                 const std::string &Folder) {
  for (size_t Index = 0; Index != Images.size(); ++Index) {
    // Not .llvm.offloading, where a later link would take it for input.
    std::string Label = (LinkedImageSymbol + "." + Twine(Index)).str();
    std::string Assembly =
        formatv(".pushsection .ompnames.images,\"a\",%progbits\n.balign 16\n"
                "{0}:\n.incbin {1}\n.type {0},%object\n.size {0},.-{0}\n"
                ".popsection",
                Label, literal(Folder + imageFileName(Index)));
    OS << "asm(" << literal(Assembly) << ");\nextern HIDDEN const char Image"
       << Index << "[] asm(" << literal(Label) << ");\n";
  }
  OS << "static Image Images[] = {\n";
  for (size_t Index = 0; Index != Images.size(); ++Index) {
    const Image &Linked = Images[Index];
    size_t Begin = Abi.RegistersInnerImage ? Linked.FileOffset : 0;
    size_t Size =
        Abi.RegistersInnerImage ? Linked.FileSize : Linked.Bytes.size();
    OS << "{Image" << Index << " + " << Begin << ", Image" << Index << " + "
       << Begin + Size << ", Start, Stop},\n";
  }
  OS << "};\n";
}

/// A weak reference pulls no member, and is null if nothing else does.
void printRows(raw_ostream &OS, const Registration &Library) {
  for (const TableRow &Row : Library.Rows)
    OS << "extern \"C\" HIDDEN __attribute__((weak)) const Entry "
       << Library.Names.entry(Row.Identity) << ";\n";
  OS << "static const Entry *const InMember[] = {nullptr,\n";
  for (const TableRow &Row : Library.Rows)
    OS << '&' << Library.Names.entry(Row.Identity) << ",\n";
  OS << "};\nstatic Entry Rows[] = {{},\n";
  for (const TableRow &Row : Library.Rows)
    OS << "{nullptr, " << literal(Row.InMember->Name) << ", "
       << Row.InMember->Size << "ul, " << Row.InMember->Flags << "u, 0},\n";
  OS << "};\n";
}

std::string sourceOf(const Registration &Library, const ClangAbi &Abi,
                     const std::string &Folder) {
  std::string Source;
  raw_string_ostream OS(Source);
  OS << "#define SECTION " << literal(Library.Names.EntrySection) << '\n'
     << "#define REGISTRAR " << Library.Names.registrar() << '\n'
     << "#define ENTRY_BYTES " << Library.EntryBytes << '\n'
     << Declarations;
  printImages(OS, Library.Images, Abi, Folder);
  if (Abi.NeedsFixedTable) {
    printRows(OS, Library);
    OS << FixedTable;
  } else {
    OS << CopiedTable;
  }
  OS << ImageCheck << Registrar;
  for (const std::string &Anchor : Library.Anchors)
    OS << "ANCHOR(" << Anchor << ")\n";
  for (const auto &Guard : enumerate(Library.Guards))
    OS << "extern HIDDEN const char Guard" << Guard.index() << " asm("
       << literal(Guard.value()) << ") = 0;\n";
  OS << "asm(\".pushsection " << BoundSection
     << "\\n.byte 1\\n.popsection\");\n";
  return OS.str();
}

} // namespace

Expected<std::string> compileRegistration(const Clang &Compiler,
                                          const Registration &Library) {
  Expected<Scratch> Folder = Scratch::create();
  if (!Folder)
    return Folder.takeError();
  for (size_t Index = 0; Index != Library.Images.size(); ++Index)
    if (Error Failure =
            Folder->write(imageFileName(Index), Library.Images[Index].Bytes)
                .takeError())
      return Failure;
  return compileMember(Compiler, *Folder, "registration",
                       sourceOf(Library, Compiler.Abi, Folder->path("")));
}

Expected<std::string> compileMember(const Clang &Compiler,
                                    const Scratch &Folder,
                                    const std::string &Job, StringRef Text) {
  Expected<std::string> Source = Folder.write("ompnames-" + Job + ".cpp", Text);
  if (!Source)
    return Source.takeError();

  // The user's arguments are for the device link, and must not change the kind
  // of object that this is, or put the temporary folder's name into it.
  Clang Plain = Compiler;
  erase_if(Plain.ExtraArgs, isForProfiling);
  append_range(Plain.ExtraArgs,
               Command{"-std=c++11", "-O1", "-g0", "-fPIC", "-fno-lto",
                       "-fno-exceptions", "-fno-sanitize=all", "-w",
                       "-Wno-prio-ctor-dtor"});
  if (Error Failure = Plain.run("compile the " + Job + " object",
                                {"-c", *Source, "-o", Folder.path("member.o")}))
    return Failure;
  return Folder.read("member.o");
}

} // namespace ompnames::dlink
