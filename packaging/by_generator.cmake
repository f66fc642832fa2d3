# The .deb has everything, and takes its libraries from the system. The tarball has no Qt, and brings its libraries.
if(CPACK_GENERATOR STREQUAL DEB)
  return()
endif()
list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build)
set(CPACK_INSTALL_CMAKE_PROJECTS "${build};Lanescope;command;/;${build};Lanescope;libraries;/")
set(CPACK_PACKAGE_FILE_NAME lanescope-node-${CPACK_PACKAGE_VERSION})
