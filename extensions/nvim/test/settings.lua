-- Settings take effect, and mistakes in them are named.
local screen = require('screen')
local plugin = require('claude-mem')

local valid, message = pcall(plugin.setup, { lens = false })
assert(not valid and screen.has(tostring(message), 'no setting "lens"'), message)

plugin.setup({ path = '/absent/claude-mem' })
vim.cmd.ClaudeMemRecall()
assert(screen.has(screen.messages, '/absent/claude-mem was not found'), screen.messages)

plugin.setup({ path = 'false' })
vim.cmd.ClaudeMemRecall()
screen.wait('the failed start', function()
  return screen.has(screen.messages, 'The server did not start')
end)

-- Commands work before any file is open.
plugin.setup()
screen.digest()
screen.go_to('pool.go', 'OpenPool')
screen.wait('the lens', function()
  return screen.lens() ~= ''
end)
assert(#vim.lsp.get_clients() == 1)

plugin.setup({ lenses = false })
screen.wait('the lens to go', function()
  return screen.lens() == ''
end)
assert(screen.has(screen.hover(), '10 connections'))
