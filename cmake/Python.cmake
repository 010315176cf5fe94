# The Python package: the extension from tools/python/*.cc, links to the files of
# tools/python/tvmscript, and the stubs of the node classes. `PYTHONPATH=build/python` imports it.

if(NOT Python_EXECUTABLE AND EXISTS ${PROJECT_SOURCE_DIR}/.venv/bin/python)
  set(Python_EXECUTABLE ${PROJECT_SOURCE_DIR}/.venv/bin/python)
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_cmake OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
# pip installs nanobind in a new folder for each build. A copy has one path, so ccache can hit.
cmake_path(GET nanobind_cmake PARENT_PATH nanobind_package)
file(COPY ${nanobind_package}/ DESTINATION ${PROJECT_BINARY_DIR}/nanobind)
set(nanobind_DIR ${PROJECT_BINARY_DIR}/nanobind/cmake CACHE INTERNAL "")
find_package(nanobind CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/tvmscript)
set(package_source ${PROJECT_SOURCE_DIR}/tools/python/tvmscript)

tvmscript_sources(bindings tools/python)
nanobind_add_module(_core NB_DOMAIN tvmscript NB_SUPPRESS_WARNINGS ${bindings})
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
target_compile_definitions(_core PRIVATE TVMSCRIPT_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE tvmscript_library tvmscript_te)

file(GLOB_RECURSE package_files CONFIGURE_DEPENDS RELATIVE ${package_source}
  ${package_source}/*.py ${package_source}/*.pyi ${package_source}/py.typed)
file(GLOB_RECURSE old_links ${package}/*)
foreach(link IN LISTS old_links)
  if(IS_SYMLINK ${link} AND NOT EXISTS ${link})
    file(REMOVE ${link})
  endif()
endforeach()
foreach(name IN LISTS package_files)
  cmake_path(GET name PARENT_PATH folder)
  file(MAKE_DIRECTORY ${package}/${folder})
  file(CREATE_LINK ${package_source}/${name} ${package}/${name} SYMBOLIC)
endforeach()

set(with_package ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_BINARY_DIR}/python ${Python_EXECUTABLE})
set(stub_writer ${PROJECT_SOURCE_DIR}/tools/write_stubs.py)
add_custom_command(
  OUTPUT ${package}/nodes.pyi
  COMMAND ${with_package} ${stub_writer} ${package}/nodes.pyi
  DEPENDS _core ${stub_writer} ${package_source}/nodes.py ${package_source}/_methods.py
  COMMENT "Writing the stubs of the node classes")
add_custom_target(python ALL DEPENDS ${package}/nodes.pyi)

# A wheel gets the rest of the package from pyproject.toml.
install(TARGETS _core LIBRARY DESTINATION tvmscript COMPONENT python EXCLUDE_FROM_ALL)
install(FILES ${package}/nodes.pyi DESTINATION tvmscript COMPONENT python EXCLUDE_FROM_ALL)

if(TVMSCRIPT_TESTS)
  add_test(NAME python
    COMMAND ${with_package} -m pytest -q -p no:cacheprovider ${PROJECT_SOURCE_DIR}/tests/python)
endif()
