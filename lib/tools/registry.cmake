# Lists the files of known/ for registry.cpp, so that a new tool is named nowhere but in its own file.
file(GLOB known_tools CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR}/known ${CMAKE_CURRENT_LIST_DIR}/known/*.cpp)
list(TRANSFORM known_tools REPLACE "(.*)\\.cpp$" "GPUARCH_KNOWN_TOOL(\\1)")
list(JOIN known_tools "\n" known_tools)
file(CONFIGURE OUTPUT tables/known_tools.inc CONTENT "${known_tools}\n")
target_include_directories(gpuarch PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/tables)
