# Copies the page, its manual and its tests from SOURCE to FOLDER, installs their packages there, and bundles the page.
cmake_minimum_required(VERSION 3.25)

file(REMOVE_RECURSE ${FOLDER}/src ${FOLDER}/tests ${FOLDER}/manual)
file(COPY ${SOURCE}/docs/writing/ DESTINATION ${FOLDER}/manual)
file(COPY ${SOURCE}/ui/page/ DESTINATION ${FOLDER} PATTERN node_modules EXCLUDE)
file(COPY ${SOURCE}/tests/browser/ DESTINATION ${FOLDER}/tests)

file(SHA256 ${FOLDER}/package-lock.json packages)
set(installed ${FOLDER}/node_modules/.installed-${packages})
set(omit --include=dev)
if(NOT WITH_TOOLS)
  set(omit --omit=dev)
endif()
if(NOT EXISTS ${installed}${omit} AND NOT EXISTS ${installed}--include=dev)
  execute_process(COMMAND ${NPM} ci ${omit} --ignore-scripts --no-audit --no-fund --no-update-notifier
                          --fetch-retries=1 --loglevel=error
                  WORKING_DIRECTORY ${FOLDER} RESULT_VARIABLE failure)
  # Without the packages, every other command can still be built.
  if(failure AND NOT STRICT)
    message(WARNING "npm could not install the page's packages, so `ludex web` will have no page.")
    file(CONFIGURE OUTPUT ${FOLDER}/web_page.inc CONTENT "")
    return()
  elseif(failure)
    message(FATAL_ERROR "npm could not install the page's packages.")
  endif()
  file(TOUCH ${installed}${omit})
endif()

execute_process(COMMAND ${NPM} run --silent bundle WORKING_DIRECTORY ${FOLDER} COMMAND_ERROR_IS_FATAL ANY)
