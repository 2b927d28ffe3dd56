# The Python package. In a build folder it is python/isograd, whose Python files are links into the checkout.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
isograd_client(_core python)
# Another extension may hold its own copy of a library that is linked in here.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(nanobind-static PROPERTIES COMPILE_WARNING_AS_ERROR OFF UNITY_BUILD OFF)

set(package ${PROJECT_BINARY_DIR}/python/isograd)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/isograd isograd/*.py)
foreach(file IN LISTS files)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/isograd/${file} ${package}/${file} SYMBOLIC)
endforeach()
