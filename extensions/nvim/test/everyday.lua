-- From an empty store to hover, lenses, recall, search, remember and forget, with no setup().
local screen = require('screen')
local has = screen.has

screen.go_to('payment.go', 'ChargeCard')
screen.wait('the offer to digest', function()
  return has(screen.messages, ':ClaudeMemDigest')
end)
assert(screen.lens() == '')
screen.digest()
screen.wait('the lens', function()
  return has(screen.lens(), 'decision')
end)

local hover = screen.hover()
assert(has(hover, 'idempotency key') and has(hover, '2026-04-21'), hover)
assert(not has(hover, 'file:'), hover)

screen.open_hover()
vim.lsp.buf.hover()
screen.wait('the cursor to enter the hover', function()
  return vim.w.lsp_floating_bufnr
end)
vim.cmd.normal('\r')
assert(has(vim.fn.expand('%:p'), '/.claude-mem/mem/') and #vim.api.nvim_list_wins() == 1, vim.fn.expand('%:p'))
screen.go_to('payment.go', 'ChargeCard')
screen.wait('the lens', function()
  return has(screen.lens(), 'decision')
end)

vim.lsp.codelens.run()
assert(has(screen.read(), 'declined card'))
vim.cmd.normal('jj')
vim.cmd.ClaudeMemShow()
assert(has(screen.read(), 'declined card'))

vim.cmd.ClaudeMemRecall()
assert(has(screen.read(), '10 connections'))

screen.choose('OpenPool')
vim.cmd.ClaudeMemSearch('only one connection')
assert(has(screen.read(), 'one connection'))
assert(has(vim.fn.getline('.'), 'func OpenPool'), vim.fn.getline('.'))

vim.cmd('ClaudeMemSearch! 折扣')
screen.wait('the quickfix list', function()
  return #vim.fn.getqflist() > 0
end)
vim.cmd.cfirst()
assert(has(vim.fn.getline('.'), 'func ApplyDiscount'), vim.fn.getline('.'))
vim.cmd.cclose()

screen.go_to('price.go', 'FormatPrice')
vim.cmd.ClaudeMemRemember('Receipts show no currency sign, because the printer has none.')
screen.wait('the new lens', function()
  return screen.lens() ~= ''
end)
assert(has(screen.hover(), 'no currency sign'))

screen.choose('Forget', 'Forget it')
vim.lsp.buf.code_action()
screen.wait('the lens to go', function()
  return screen.lens() == ''
end)

screen.choose('Remember')
screen.type('Refunds are printed in brackets.')
vim.lsp.buf.code_action()
screen.wait('the lens of the code action', function()
  return screen.lens() ~= ''
end)
assert(has(screen.hover(), 'in brackets'))

vim.cmd.checkhealth('claude-mem')
screen.wait('the health report', function()
  return vim.fn.search('A server is running', 'nw') > 0
end)
assert(vim.fn.search('ERROR', 'nw') == 0)
vim.cmd.help('ClaudeMemSearch')
