-- Edits a copy of magic.gdl as an author would, through the plugin in editors/neovim. neovim.py starts it.
local patience_ms = 60000

local function expect(what, actual, expected)
  if not vim.deep_equal(actual, expected) then
    error(("%s: %s, where %s was expected"):format(what, vim.inspect(actual), vim.inspect(expected)), 2)
  end
end

local function await(what, holds)
  expect(what, vim.wait(patience_ms, holds, 1), true)
end

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
end

local function go_to(pattern)
  vim.fn.cursor(1, 1)
  expect("the search for " .. pattern, vim.fn.search(pattern, "c") > 0, true)
end

local function timed(what, work)
  local start = vim.loop.hrtime()
  local result = work()
  io.stdout:write(("%-12s %5.1f ms\n"):format(what, (vim.loop.hrtime() - start) / 1e6))
  return result
end

local function ask(method, more)
  local params = vim.tbl_extend("error", vim.lsp.util.make_position_params(0, "utf-16"), more or {})
  local _, reply = next(timed(method, function()
    return vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, patience_ms)
  end))
  expect("the error of " .. method, reply.error, nil)
  return reply.result
end

local function open(file)
  vim.cmd("edit " .. file)
  await("a server for " .. file, function()
    local client = (vim.lsp.get_clients or vim.lsp.get_active_clients)()[1]
    return client ~= nil and client.initialized and vim.lsp.buf_is_attached(vim.api.nvim_get_current_buf(), client.id)
  end)
end

local function diagnostics_are(count, buffer)
  await(count .. " diagnostics", function() return #vim.diagnostic.get(buffer or 0) == count end)
  return vim.diagnostic.get(buffer or 0)
end

local function run()
  vim.o.hidden = true
  open("magic.gdl")
  local game, original = vim.api.nvim_get_current_buf(), text()
  local function colour_at(pattern)
    go_to(pattern)
    return vim.fn.synIDattr(vim.fn.synID(vim.fn.line("."), vim.fn.col("."), 1), "name")
  end
  expect("the colours", { colour_at("^var"), colour_at("^%"), colour_at("play(K) ::"), colour_at("K) :-") },
    { "ludexKeyword", "ludexComment", "", "ludexVariable" })

  -- The emoji is two units to the protocol, and four bytes to Neovim.
  local line = 'name(lg) = "é😀"  spare(Who) :- life(Who) > 0 & land_pl'
  vim.fn.append("$", line)
  local warning = diagnostics_are(1)[1]
  expect("the warning", { warning.col + 1, warning.message:match("never defined") },
    { line:find("land_pl"), "never defined" })

  vim.fn.setline("$", line .. "(")
  await("a syntax error", function()
    local found = vim.diagnostic.get(0)[1]
    return found ~= nil and found.message:match("^expected a term") ~= nil
  end)
  go_to([[land_p\zsl(]])
  local labels = vim.tbl_map(function(item) return item.label end, ask("completion").items)
  expect("land_played is offered", vim.tbl_contains(labels, "land_played"), true)
  go_to("life(Who)")
  expect("the hover", ask("hover").contents.value:match("var life%(role%)"), "var life(role)")
  vim.cmd("$delete")
  diagnostics_are(0)

  go_to([[= \zsprice(]])
  local uses = #ask("references", { context = { includeDeclaration = true } })
  local definition = ask("definition")[1]
  vim.lsp.util.apply_workspace_edit(ask("rename", { newName = "mana_price" }), "utf-16")
  open(vim.uri_to_fname(definition.uri))
  expect("the definition's file", vim.fn.expand("%:t"), "magic_cards.gdl")
  local renamed_here = select(2, text():gsub("mana_price%(", ""))
  local cards = vim.api.nvim_get_current_buf()

  -- Nothing has been saved, and the game sees this buffer all the same.
  vim.fn.append(0, "broken(,")
  diagnostics_are(1, cards)
  expect("the game's error", diagnostics_are(1, game)[1].message:match("^magic_cards.gdl:1:"), "magic_cards.gdl:1:")
  vim.cmd("1delete")
  diagnostics_are(0, game)
  diagnostics_are(0, cards)

  vim.cmd("buffer " .. game)
  local restored, renamed_there = text():gsub("mana_price%(", "price(")
  expect("the renamed uses", { renamed_here + renamed_there, restored == original }, { uses, true })

  local function format()
    vim.lsp.util.apply_text_edits(ask("formatting", { options = { tabSize = 2, insertSpaces = true } }), game, "utf-16")
    return text()
  end
  local tidy = format()
  vim.cmd([[silent %substitute/^  legal(\(\w\+\)/legal( \1/]])
  expect("formatting restores the layout", { text() == tidy, format() == tidy }, { false, true })
end

local passed, cause = xpcall(run, debug.traceback)
if not passed then io.stderr:write(cause .. "\n") end
vim.cmd(passed and "qall!" or "cquit!")
