-- Starts `ludex lsp` for a rule file. vim.g.ludex_program may give the program's path.
local server = { name = "ludex", cmd = { vim.g.ludex_program or "ludex", "lsp" } }

-- A file is KIF if it starts with a parenthesis or a KIF comment.
local first_line = vim.fn.getline(vim.fn.nextnonblank(1))
local kif = first_line:match("^%s*[(;]") ~= nil or vim.fn.expand("%:e") == "kif"
vim.bo.commentstring = kif and "; %s" or "% %s"
vim.bo.expandtab = true
vim.bo.shiftwidth = 2

if vim.lsp.start then
  vim.lsp.start(server)
else
  -- Neovim 0.7, which Debian 12 has.
  if not vim.lsp.get_client_by_id(vim.g.ludex_client or 0) then
    vim.g.ludex_client = vim.lsp.start_client(server)
  end
  vim.lsp.buf_attach_client(0, vim.g.ludex_client)
  vim.bo.omnifunc = "v:lua.vim.lsp.omnifunc"
  vim.bo.tagfunc = "v:lua.vim.lsp.tagfunc"
end
