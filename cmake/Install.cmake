# What `cmake --install` gives: the program, the headers, the layers and `find_package(tvmscript)`.

if(SKBUILD)
  # Among a wheel's scripts the program lands on the PATH, and starts without Python.
  install(TARGETS tvmscript RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
  if(TVMSCRIPT_NOTICES)
    include(cmake/Notices.cmake)
  endif()
  return()
endif()

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

get_property(layers GLOBAL PROPERTY TVMSCRIPT_LAYERS)
add_library(tvmscript_all INTERFACE)
target_link_libraries(tvmscript_all INTERFACE ${layers})
set_target_properties(tvmscript_all PROPERTIES EXPORT_NAME tvmscript)
target_compile_features(tvmscript_base INTERFACE $<INSTALL_INTERFACE:cxx_std_20>)

install(TARGETS tvmscript)
install(TARGETS tvmscript_all ${layers} EXPORT tvmscript-targets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/tvmscript TYPE INCLUDE)

set(config ${PROJECT_BINARY_DIR}/tvmscript-config)
set(config_destination ${CMAKE_INSTALL_LIBDIR}/cmake/tvmscript)
cmake_path(GET ANTLR_LIBRARY PARENT_PATH antlr_folder)
configure_file(cmake/tvmscript-config.cmake.in ${config}.cmake @ONLY)
write_basic_package_version_file(${config}-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${config}.cmake ${config}-version.cmake DESTINATION ${config_destination})
install(EXPORT tvmscript-targets NAMESPACE tvmscript:: DESTINATION ${config_destination})
