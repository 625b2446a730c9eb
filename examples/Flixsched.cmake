# flixsched_schedule(<variable> SOURCES <file>... [OPTIONS <option>...] [DEPENDS <file>...])
#
# Schedules each source into the build tree, and sets the variable to the results, ready for
# add_library or add_executable. DEPENDS names included files and overlays.
find_program(FLIXSCHED_EXECUTABLE flixsched REQUIRED)

function(flixsched_schedule variable)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS;DEPENDS")
  set(outputs)
  foreach(source IN LISTS arg_SOURCES)
    get_filename_component(source "${source}" ABSOLUTE)
    # The source's path is kept in the result's, so that two files of one name stay apart.
    file(RELATIVE_PATH relative "${CMAKE_CURRENT_SOURCE_DIR}" "${source}")
    string(REPLACE "../" "__/" relative "${relative}")
    string(REGEX REPLACE "\\.[sS]$" "" relative "${relative}")
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${relative}.flix.s")
    get_filename_component(folder "${output}" DIRECTORY)
    add_custom_command(
      OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
      COMMAND "${FLIXSCHED_EXECUTABLE}" schedule ${arg_OPTIONS} -o "${output}" "${source}"
      DEPENDS "${source}" "${FLIXSCHED_EXECUTABLE}" ${arg_DEPENDS}
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
      VERBATIM)
    list(APPEND outputs "${output}")
  endforeach()
  set(${variable} "${outputs}" PARENT_SCOPE)
endfunction()
