# How isograd's own code is compiled. None of this reaches a project that includes isograd.

include(GNUInstallDirs)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Most of a file's time goes to headers. So the private names of a folder's files must all differ.
set(CMAKE_UNITY_BUILD ${ISOGRAD_UNITY_BUILD})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug or Dev" FORCE)
    endif()

    find_program(ISOGRAD_CCACHE ccache)
    if(ISOGRAD_CCACHE)
        # With paths relative to the checkout, all copies of it and all build folders in it share their objects.
        set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${ISOGRAD_CCACHE})
    endif()

    include(CheckLinkerFlag)
    check_linker_flag(CXX -fuse-ld=mold ISOGRAD_HAS_MOLD)
    if(ISOGRAD_HAS_MOLD AND CMAKE_BUILD_TYPE STREQUAL "Dev")
        add_link_options(-fuse-ld=mold)
    endif()
endif()

# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
# GCC 12 reports overlaps inside std::string's operator+ that cannot happen (GCC bug 105329).
add_compile_options($<$<AND:$<CXX_COMPILER_ID:GNU>,$<VERSION_LESS:$<CXX_COMPILER_VERSION>,13>>:-Wno-restrict>)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${ISOGRAD_WARNINGS_AS_ERRORS})

if(ISOGRAD_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
    # GCC's flow warnings misfire on instrumented code, and the plain build has already checked them.
    set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
endif()
