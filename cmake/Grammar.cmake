# Generates the parser from grammar/.

find_program(ANTLR_TOOL antlr4 REQUIRED)

# The tool's code works only with a runtime from the same side of version 4.10.
function(tvmscript_check_antlr_versions)
  if(NOT ANTLR_TOOL_VERSION)
    execute_process(COMMAND ${ANTLR_TOOL} OUTPUT_VARIABLE banner COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCH "4\\.[0-9.]+" version "${banner}")
    set(ANTLR_TOOL_VERSION ${version} CACHE INTERNAL "")
  endif()
  if((ANTLR_OLD_RUNTIME AND ANTLR_TOOL_VERSION VERSION_GREATER_EQUAL 4.10)
     OR (NOT ANTLR_OLD_RUNTIME AND ANTLR_TOOL_VERSION VERSION_LESS 4.10))
    unset(ANTLR_TOOL_VERSION CACHE)
    message(FATAL_ERROR
      "${ANTLR_TOOL} and the runtime in ${ANTLR_INCLUDE} do not work together: one is older than "
      "4.10 and the other is not, as on Ubuntu 24.04. Install `antlr` and `antlr-cpp-runtime` "
      "from conda-forge, and name their prefix in CMAKE_PREFIX_PATH.")
  endif()
endfunction()

# Adds the parser of grammar/<name>.g4 to `target`.
function(tvmscript_grammar target name)
  tvmscript_check_antlr_versions()
  set(grammar ${PROJECT_SOURCE_DIR}/grammar)
  set(generated ${PROJECT_BINARY_DIR}/generated)
  set(script ${PROJECT_SOURCE_DIR}/cmake/GenerateParser.cmake)
  add_custom_command(
    OUTPUT ${generated}/${name}.cpp ${generated}/${name}.h
    COMMAND ${CMAKE_COMMAND} -DANTLR=${ANTLR_TOOL} -DNAME=${name} -DOUTPUT=${generated} -P ${script}
    WORKING_DIRECTORY ${grammar}
    DEPENDS ${grammar}/${name}.g4 ${grammar}/tokens.def ${script}
    COMMENT "Generating ${name}")
  target_sources(${target} PRIVATE ${generated}/${name}.cpp ${generated}/${name}.h)
  target_include_directories(${target} PRIVATE ${grammar})
  target_include_directories(${target} SYSTEM PRIVATE ${generated})
  set_source_files_properties(${generated}/${name}.cpp PROPERTIES COMPILE_OPTIONS -w)
  if(TVMSCRIPT_SANITIZE STREQUAL "address")
    target_compile_definitions(${target} PRIVATE TVMSCRIPT_STOCK_PARSER)
  endif()
endfunction()
