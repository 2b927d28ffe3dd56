# isograd_layer(NAME [ABOVE layer...] [FOLDERS folder...] [PUBLIC library...] [PRIVATE library...])
#
# Makes the library isograd_NAME from the sources in host/NAME and its FOLDERS. host/ itself is on no include path: each
# layer offers a folder that holds only a link to it. So "gpu/device.h" is found by the layers above gpu, and no others.
function(isograd_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ABOVE;FOLDERS;PUBLIC;PRIVATE")
    list(TRANSFORM arg_ABOVE PREPEND isograd_)
    isograd_layer_headers(${name} headers)

    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/host/${name}/*.cpp)
    foreach(folder IN LISTS arg_FOLDERS)
        file(GLOB more CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/host/${name}/${folder}/*.cpp)
        list(APPEND sources ${more})
    endforeach()
    # A project that wants only the library builds only the layers under that.
    add_library(isograd_${name} STATIC EXCLUDE_FROM_ALL ${sources})
    target_include_directories(isograd_${name} PUBLIC ${headers})
    target_link_libraries(isograd_${name} PUBLIC ${arg_ABOVE} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# Sets `result` to an include folder in which only host/NAME is visible.
function(isograd_layer_headers name result)
    set(folder ${PROJECT_BINARY_DIR}/layers/${name})
    file(MAKE_DIRECTORY ${folder})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/host/${name} ${folder}/${name} SYMBOLIC)
    set(${result} ${folder} PARENT_SCOPE)
endfunction()

# isograd_client(TARGET FOLDER [layer...])
#
# Links the library's code into a target that sees only include/isograd, its own host/FOLDER, and the layers given.
function(isograd_client target folder)
    add_library(${target}_links INTERFACE)
    foreach(layer IN ITEMS api ${ARGN})
        target_link_libraries(${target}_links INTERFACE $<LINK_ONLY:isograd_${layer}>)
    endforeach()
    target_link_libraries(${target} PRIVATE isograd_public_headers ${target}_links)
    foreach(visible IN ITEMS ${folder} ${ARGN})
        isograd_layer_headers(${visible} headers)
        target_include_directories(${target} PRIVATE ${headers})
    endforeach()
endfunction()
