# What `cmake --install` and CPack put where. The result can be moved as a whole: host/platform/installation.cpp finds
# libexec/isograd and share/isograd from the place of the program or the library.

if(ISOGRAD_BUILD_PROGRAM)
    install(TARGETS isograd_cli DESTINATION bin)
endif()

install(TARGETS isograd_worker DESTINATION libexec/isograd)
install(FILES ${ISOGRAD_SLANG_LIBRARY} ${ISOGRAD_SLANG_OPTIMIZER} DESTINATION libexec/isograd)
install(DIRECTORY ${PROJECT_BINARY_DIR}/libexec/isograd/precompiled DESTINATION libexec/isograd)
install(DIRECTORY slang ${PROJECT_BINARY_DIR}/share/isograd/fonts DESTINATION share/isograd)
install(DIRECTORY examples DESTINATION share/isograd PATTERN __pycache__ EXCLUDE PATTERN build EXCLUDE)
install(FILES LICENSE README.md CHANGELOG.md DESTINATION share/doc/isograd)
install(DIRECTORY docs DESTINATION share/doc/isograd)
install(DIRECTORY third_party/licenses DESTINATION share/doc/isograd/third_party)
install(FILES third_party/README.md DESTINATION share/doc/isograd/third_party)

# find_package(isograd)
include(CMakePackageConfigHelpers)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/isograd)
install(TARGETS isograd_library EXPORT isograd INCLUDES DESTINATION include)
install(DIRECTORY include/isograd DESTINATION include)
install(EXPORT isograd NAMESPACE isograd:: FILE isograd-config.cmake DESTINATION ${config_folder})
write_basic_package_version_file(isograd-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/isograd-config-version.cmake DESTINATION ${config_folder})

# A project that includes isograd makes its own packages.
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_VENDOR "The isograd authors")
set(CPACK_PACKAGE_CONTACT "The isograd authors")
set(CPACK_PACKAGE_DESCRIPTION "Write a shape once, as one Slang method. Render it, fit it to pictures and export it.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The loader and the drivers are opened at run time, where dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libvulkan1, mesa-vulkan-drivers | vulkan-icd")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-dejavu-core)
include(CPack)
