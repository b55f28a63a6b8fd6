# cmake -DFROM=FILE -DTO=FILE -P EmbedBytes.cmake
# Writes a file's bytes as the contents of a C array.
file(READ "${FROM}" bytes HEX)
string(REGEX REPLACE ".." "0x\\0," bytes "${bytes}")
file(WRITE "${TO}" "${bytes}\n")
