# Turns one JSON file of facts into a constant C++ table, so that start-up parses nothing.
#   cmake -DINPUT=x.json -DOUTPUT=x.cpp -DHEADER=dir/x.hpp -DNAMESPACE=n -DTYPE=Entry -P generate_table.cmake
# The fields and their order are read from the struct TYPE in HEADER. A key that the struct lacks is an error.
cmake_minimum_required(VERSION 3.22)

file(READ "${HEADER}" header)
string(REGEX REPLACE "//[^\n]*" "" header "${header}")
string(REGEX MATCH "struct ${TYPE} {[^}]*}" body "${header}")
string(REPLACE ";" "@" body "${body}")
string(REGEX MATCHALL "[a-z_]+@" fields "${body}")
list(TRANSFORM fields REPLACE "@" "")

function(read_scalar result json)
  string(JSON type TYPE "${json}" ${ARGN})
  string(JSON value GET "${json}" ${ARGN})
  if(type STREQUAL "STRING")
    set(value "R\"json(${value})json\"")
  elseif(type STREQUAL "BOOLEAN" AND value)
    set(value true)
  elseif(type STREQUAL "BOOLEAN")
    set(value false)
  endif()
  set(${result} "${value}" PARENT_SCOPE)
endfunction()

file(READ "${INPUT}" document)
string(JSON entries GET "${document}" entries)
string(JSON count LENGTH "${entries}")
math(EXPR last "${count} - 1")
set(lists "")
set(rows "")
foreach(index RANGE ${last})
  string(JSON entry GET "${entries}" ${index})
  string(JSON entry REMOVE "${entry}" source)
  set(row "")
  foreach(field IN LISTS fields)
    string(JSON type ERROR_VARIABLE missing TYPE "${entry}" ${field})
    if(missing)
      set(value "{}")
    elseif(type STREQUAL "ARRAY")
      set(value "${field}_${index}")
      string(APPEND lists "constexpr std::string_view ${value}[] = {")
      string(JSON length LENGTH "${entry}" ${field})
      math(EXPR length "${length} - 1")
      foreach(position RANGE ${length})
        read_scalar(item "${entry}" ${field} ${position})
        string(APPEND lists "${item}, ")
      endforeach()
      string(APPEND lists "};\n")
    else()
      read_scalar(value "${entry}" ${field})
    endif()
    string(APPEND row ".${field} = ${value}, ")
    string(JSON entry REMOVE "${entry}" ${field})
  endforeach()
  if(NOT entry STREQUAL "{}")
    message(FATAL_ERROR "${INPUT}: entry ${index} has keys that ${TYPE} lacks: ${entry}")
  endif()
  string(APPEND rows "    {${row}},\n")
endforeach()

cmake_path(GET INPUT STEM name)
file(WRITE "${OUTPUT}" "// Generated from ${name}.json.
#include \"${HEADER}\"
namespace ${NAMESPACE} {
namespace {
${lists}constexpr ${TYPE} rows[] = {
${rows}};
}  // namespace
std::span<const ${TYPE}> ${name}() { return rows; }
}  // namespace ${NAMESPACE}
")
