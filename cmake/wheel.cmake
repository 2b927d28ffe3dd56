# What the wheel holds beside its Python files. The package's folder is laid out like an installed copy.
# tools/wheel_backend.py then adds the system's libraries that these binaries need.

install(TARGETS _core DESTINATION isograd)
install(TARGETS isograd_cli DESTINATION isograd/bin)
install(TARGETS isograd_worker DESTINATION isograd/libexec/isograd)
install(FILES ${ISOGRAD_SLANG_LIBRARY} ${ISOGRAD_SLANG_OPTIMIZER} DESTINATION isograd/libexec/isograd)
install(DIRECTORY ${PROJECT_BINARY_DIR}/libexec/isograd/precompiled DESTINATION isograd/libexec/isograd)
install(DIRECTORY slang examples DESTINATION isograd/share/isograd PATTERN __pycache__ EXCLUDE PATTERN build EXCLUDE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/isograd/fonts DESTINATION isograd/share/isograd)

set(notices isograd/share/doc/third_party)
install(DIRECTORY third_party/licenses DESTINATION ${notices})
install(FILES third_party/README.md DESTINATION ${notices})
# The terms of those libraries, as Debian and its kin keep them.
foreach(name assimp deflate draco exif fmt gif glfw imath jbig jpeg lcms2 lerc lzma minizip openexr png stb tiff tinygltf
        tomlplusplus webp xxhash zstd)
    file(GLOB files /usr/share/doc/lib${name}*-dev/copyright)
    foreach(file IN LISTS files)
        install(FILES ${file} DESTINATION ${notices}/licenses RENAME lib${name}.txt)
    endforeach()
endforeach()
