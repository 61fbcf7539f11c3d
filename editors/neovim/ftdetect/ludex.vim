autocmd BufRead,BufNewFile *.gdl,*.kif set filetype=ludex
