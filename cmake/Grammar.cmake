function(tvmscript_grammar target grammar)
endfunction()
