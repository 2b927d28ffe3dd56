cmake_minimum_required(VERSION 3.25)
project(isograd VERSION 0.2.0 DESCRIPTION "Differentiable shapes and shaders on any Vulkan device" LANGUAGES CXX)

option(ISOGRAD_BUILD_PROGRAM "Build the isograd program and its viewer, not only the library" ${PROJECT_IS_TOP_LEVEL})
option(ISOGRAD_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(ISOGRAD_INSTALL "Add the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
option(ISOGRAD_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" ${PROJECT_IS_TOP_LEVEL})
option(ISOGRAD_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

include(cmake/settings.cmake)
include(third_party/packages.cmake)
include(third_party/slang.cmake)
include(cmake/layers.cmake)

add_subdirectory(host)

if(ISOGRAD_INSTALL)
    include(cmake/install.cmake)
endif()

if(ISOGRAD_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
