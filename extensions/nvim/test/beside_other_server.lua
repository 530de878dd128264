-- The user's own language server keeps its hover, and its lenses stay off.
local screen = require('screen')

local answers = {
  initialize = { capabilities = { hoverProvider = true, codeLensProvider = {} } },
  ['textDocument/hover'] = { contents = 'a signature' },
}
local asked = {}

local function other_server()
  return {
    request = function(method, _, reply)
      asked[method] = true
      vim.schedule(function()
        reply(nil, answers[method])
      end)
      return true, 1
    end,
    notify = function() end,
    is_closing = function() end,
    terminate = function() end,
  }
end

screen.go_to('pool.go', 'OpenPool')
vim.lsp.start({ name = 'other', cmd = other_server })
screen.digest()
screen.wait('the lens', function()
  return screen.lens() ~= ''
end)

local hover = screen.hover()
assert(screen.has(hover, 'a signature') and screen.has(hover, '10 connections'), hover)
vim.fn.search('return')
assert(screen.hover() == 'a signature')
assert(not asked['textDocument/codeLens'])

-- When the user turns lenses on, Neovim 0.12 draws ours, and they are not drawn twice.
if vim.lsp.codelens.enable then
  screen.go_to('pool.go', 'OpenPool')
  local once = screen.lens()
  vim.lsp.codelens.enable(true)
  vim.cmd.doautocmd('BufEnter')
  screen.wait('one lens, from Neovim', function()
    local ours = vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_get_namespaces()['claude-mem.lenses'], 0, -1, {})
    return #ours == 0 and screen.lens() == once
  end)
end
