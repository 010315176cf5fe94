# Runs ANTLR on ${NAME}.g4 in the current folder, and fails unless the grammar is LL(1).

# The vocabulary numbers the tokens as the lexer does: from 1, in the order of tokens.def.
file(READ tokens.def rows)
string(REPLACE ";" "<semicolon>" rows "${rows}")  # These three mean something in a CMake list.
string(REPLACE "[" "<open>" rows "${rows}")
string(REPLACE "]" "<close>" rows "${rows}")
string(REGEX MATCHALL "\n[A-Z]+\\([^\n]+" rows "${rows}")
set(number 0)
foreach(row IN LISTS rows)
  math(EXPR number "${number} + 1")
  string(REGEX MATCH "([A-Z]+)\\(([A-Za-z]+), \"(.+)\"\\)" row "${row}")
  string(APPEND vocabulary "${CMAKE_MATCH_2}=${number}\n")
  if(NOT CMAKE_MATCH_1 MATCHES "^TOKEN$")
    string(REGEX MATCH "\"(.+)\"" spelling "${row}")
    string(APPEND vocabulary "'${CMAKE_MATCH_1}'=${number}\n")
  endif()
endforeach()
string(REPLACE "<semicolon>" ";" vocabulary "${vocabulary}")
string(REPLACE "<open>" "[" vocabulary "${vocabulary}")
string(REPLACE "<close>" "]" vocabulary "${vocabulary}")
file(WRITE ${OUTPUT}/Tokens.tokens "${vocabulary}")

execute_process(
  COMMAND ${ANTLR} -Dlanguage=Cpp -Werror -no-listener -no-visitor -package tvmscript::syntax
          -lib ${OUTPUT} -o ${OUTPUT} ${NAME}.g4
  COMMAND_ERROR_IS_FATAL ANY)

file(READ ${OUTPUT}/${NAME}.cpp code)
string(FIND "${code}" adaptivePredict offset)
if(offset GREATER -1)
  string(SUBSTRING "${code}" 0 ${offset} before)
  string(REGEX MATCHALL "enterRule\\(_localctx, [0-9]+, ${NAME}::Rule[A-Za-z]+" rules "${before}")
  list(GET rules -1 rule)
  string(REGEX REPLACE ".*::Rule" "" rule "${rule}")
  file(REMOVE ${OUTPUT}/${NAME}.cpp)
  message(FATAL_ERROR "${NAME}.g4 is not LL(1): one token does not decide a choice in rule ${rule}")
endif()
