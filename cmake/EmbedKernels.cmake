# Writes each file under DIRECTORY into OUTPUT as an array of bytes. Comments and runs of spaces are
# a third of the text, and are left out.
file(GLOB_RECURSE files RELATIVE ${DIRECTORY} ${DIRECTORY}/*.cl ${DIRECTORY}/*.h)
set(arrays "")
set(rows "")
foreach(file ${files})
    string(MAKE_C_IDENTIFIER "text_${file}" identifier)
    file(READ ${DIRECTORY}/${file} text)
    string(REGEX REPLACE "/\\*[^*]*\\*+([^/*][^*]*\\*+)*/" " " text "\n${text}")
    string(REGEX REPLACE "  +" " " text "${text}")
    string(REGEX REPLACE "\n[ \n]+" "\n" text "${text}")
    string(HEX "${text}" digits)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
    string(APPEND arrays "static const unsigned char ${identifier}[] = {${bytes}0};\n")
    string(APPEND rows "    {\"${file}\", ${identifier}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"kernel/source.h\"\n${arrays}"
                     "const fyi_embedded_file fyi_embedded_files[] = {\n${rows}    {0}};\n")
