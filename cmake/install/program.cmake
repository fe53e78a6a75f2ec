# The program, and what shells and desktops know of it.

# Its libraries may lie outside the system's folders, as conda's do.
set_target_properties(vitrine PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
# It finds the engine from bin/, so that is not a choice.
install(TARGETS vitrine DESTINATION bin COMPONENT program)

# Installs what `vitrine ARGUMENTS` prints. Doing that now, a build never has to run the program.
function(vitrine_install_output arguments file)
  install(CODE "
    set(file \"\${CMAKE_INSTALL_PREFIX}/${file}\")
    message(STATUS \"Installing: \$ENV{DESTDIR}\${file}\")
    execute_process(COMMAND \"$<TARGET_FILE:vitrine>\" ${arguments} OUTPUT_VARIABLE text
                    COMMAND_ERROR_IS_FATAL ANY)
    file(WRITE \"\$ENV{DESTDIR}\${file}\" \"\${text}\")
    file(CHMOD \"\$ENV{DESTDIR}\${file}\" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES \"\${file}\")" COMPONENT program)
endfunction()

if(UNIX AND NOT CMAKE_CROSSCOMPILING)
  vitrine_install_output("completion bash" share/bash-completion/completions/vitrine)
  vitrine_install_output("completion zsh" share/zsh/site-functions/_vitrine)
  vitrine_install_output("completion fish" share/fish/vendor_completions.d/vitrine.fish)
  vitrine_install_output(man-page share/man/man1/vitrine.1)
  if(TARGET vitrine-host)
    install(FILES packaging/vitrine-host.1 DESTINATION share/man/man1 COMPONENT program)
  endif()
endif()

if(UNIX AND NOT APPLE)
  install(FILES packaging/vitrine.desktop DESTINATION share/applications COMPONENT program)
  install(FILES packaging/vitrine.svg DESTINATION share/icons/hicolor/scalable/apps
          COMPONENT program)
  install(FILES packaging/vitrine.xml DESTINATION share/mime/packages COMPONENT program)
endif()
