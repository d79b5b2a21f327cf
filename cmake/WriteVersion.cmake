# cmake -DROOT=... -DFOLDERS=... -DVERSION=... -DOUTPUT=... -P WriteVersion.cmake
#
# Writes the source file of Version and CodeVersion. The second is a digest of every file in the library's folders.
set(digests "")
foreach(folder IN LISTS FOLDERS)
  file(GLOB_RECURSE names RELATIVE ${ROOT} ${ROOT}/${folder}/*)
  foreach(name IN LISTS names)
    file(READ ${ROOT}/${name} text)
    string(REPLACE "\r" "" text "${text}")
    string(SHA256 digest "${text}")
    string(APPEND digests "${name} ${digest}\n")
  endforeach()
endforeach()
string(SHA256 digest "${digests}")
string(SUBSTRING ${digest} 0 16 digest)

file(WRITE ${OUTPUT} "#include <cstdint>
#include <string_view>
namespace irpass {
std::string_view Version() { return \"${VERSION}\"; }
uint64_t CodeVersion() { return 0x${digest}; }
}
")
