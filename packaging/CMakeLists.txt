# Installation, and the two packages. The programs find each other and the collector from their own place, so the tree
# can be moved. Nothing of NVIDIA's is installed.
set(resources ${PROJECT_SOURCE_DIR}/resources)

add_custom_command(OUTPUT lanescope.1 DEPENDS lanescope manual.cmake
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:lanescope> -DOUTPUT=lanescope.1 -P ${CMAKE_CURRENT_SOURCE_DIR}/manual.cmake)
add_custom_target(lanescope-manual ALL DEPENDS lanescope.1)
add_dependencies(lanescope-product lanescope-manual)

install(TARGETS lanescope RUNTIME_DEPENDENCY_SET libraries DESTINATION bin COMPONENT command)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lanescope.1 DESTINATION share/man/man1 COMPONENT command)
install(FILES lanescope.bash DESTINATION share/bash-completion/completions RENAME lanescope COMPONENT command)
if(TARGET lanescope-collector)
  install(TARGETS lanescope-collector DESTINATION lib COMPONENT command)
endif()

if(LANESCOPE_GUI)
  set(desktop ${resources}/desktop/org.lanescope.Lanescope)
  install(TARGETS lanescope-gui DESTINATION bin COMPONENT window)
  install(FILES ${desktop}.desktop DESTINATION share/applications COMPONENT window)
  install(FILES ${desktop}.svg DESTINATION share/icons/hicolor/scalable/apps COMPONENT window)
  install(FILES ${desktop}.xml DESTINATION share/mime/packages COMPONENT window)
  install(FILES ${desktop}.metainfo.xml DESTINATION share/metainfo COMPONENT window)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ ${resources}/examples DESTINATION share/doc/lanescope COMPONENT window)
endif()

# A GPU node may lack every library but those of C and C++. Unlike a RUNPATH, an RPATH also holds for what these need.
set_target_properties(lanescope PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/lanescope")
set_property(TARGET lanescope APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION lib/lanescope COMPONENT libraries EXCLUDE_FROM_ALL
        PRE_EXCLUDE_REGEXES "^lib(c|m|dl|pthread|rt|gcc_s|stdc\\+\\+)\\.so" "^ld-linux")
install(SCRIPT licences.cmake COMPONENT libraries EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB TXZ)
set(CPACK_PACKAGE_NAME lanescope)
set(CPACK_PACKAGE_CONTACT "The Lanescope project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Shows where the threads of CUDA kernels sit idle")
set(CPACK_PACKAGE_DESCRIPTION "Draws idle threads, bank conflicts and scattered accesses on CUDA source and SASS.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS openssh-client)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/by_generator.cmake)
include(CPack)
