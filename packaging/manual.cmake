# Writes the man page from the program's own --help: cmake -DPROGRAM=... -DOUTPUT=... -P manual.cmake
function(append_help)
  execute_process(COMMAND ${PROGRAM} ${ARGN} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\\" "\\e" help "${help}")
  string(REPLACE "-" "\\-" help "${help}")
  file(APPEND ${OUTPUT} ".nf\n${help}.fi\n")
endfunction()

file(WRITE ${OUTPUT} ".TH LANESCOPE 1\n.SH NAME\nlanescope \\- show where the threads of CUDA kernels sit idle\n.SH DESCRIPTION\n")
append_help()
foreach(command record view report export import diff merge check sources doctor)
  file(APPEND ${OUTPUT} ".SH \"lanescope ${command}\"\n")
  append_help(${command})
endforeach()
file(APPEND ${OUTPUT} [[
.SH EXIT STATUS
0, or 1 for a failed check, or 2 for bad usage or input. record passes on the status of a program that fails.
.SH SEE ALSO
The manual, in share/doc/lanescope.
]])
