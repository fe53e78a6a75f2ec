# CPack runs this on the staged files, before it packs them.
set(root "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}")

if(CPACK_GENERATOR STREQUAL "DEB")
  # What Debian wants in other places or forms than a plain prefix has.
  set(doc "${root}/share/doc/vitrine")
  file(COPY_FILE "${doc}/LICENSE" "${doc}/copyright")
  file(MAKE_DIRECTORY "${root}/share/lintian/overrides")
  file(COPY_FILE "${CMAKE_CURRENT_LIST_DIR}/debian/lintian-overrides"
       "${root}/share/lintian/overrides/vitrine")
  string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
  set(signature "${CPACK_PACKAGE_CONTACT}")
  if(NOT signature MATCHES "<.*>")
    string(APPEND signature " <>")
  endif()
  set(changelog "${doc}/changelog")
  set(version ${CPACK_PACKAGE_VERSION})
  if(CPACK_DEBIAN_PACKAGE_RELEASE)
    string(APPEND changelog .Debian)
    string(APPEND version -${CPACK_DEBIAN_PACKAGE_RELEASE})
  endif()
  file(WRITE "${changelog}" "vitrine (${version}) unstable; urgency=medium\n\n"
       "  * Package Vitrine ${CPACK_PACKAGE_VERSION}.\n\n -- ${signature}  ${now}\n")
  file(GLOB man_pages "${root}/share/man/man1/*")
  execute_process(COMMAND gzip -9n "${changelog}" ${man_pages} COMMAND_ERROR_IS_FATAL ANY)
  if(EXISTS "${root}/share/zsh/site-functions")
    file(RENAME "${root}/share/zsh/site-functions" "${root}/share/zsh/vendor-completions")
  endif()
endif()

if(CMAKE_HOST_UNIX)
  # Whatever the packager's umask is.
  execute_process(COMMAND chmod -R u+w,go-w,a+rX "${CPACK_TEMPORARY_DIRECTORY}"
                  COMMAND_ERROR_IS_FATAL ANY)
endif()
