-- This file runs at every start, so it loads nothing until it is needed.
if vim.g.loaded_claude_mem then
  return
end
vim.g.loaded_claude_mem = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('claude-mem needs Neovim 0.11 or later.', vim.log.levels.WARN)
  return
end

---Defines :ClaudeMem<name> and <Plug>(ClaudeMem<name>).
---@param name string
---@param opts vim.api.keyset.user_command
---@param run fun(args: vim.api.keyset.create_user_command.command_args)
local function define(name, opts, run)
  local command = 'ClaudeMem' .. name
  vim.api.nvim_create_user_command(command, run, opts)
  local modes = opts.range and { 'n', 'x' } or 'n'
  vim.keymap.set(modes, '<Plug>(' .. command .. ')', ':' .. command .. '<CR>', { desc = opts.desc, silent = true })
end

define('Search', { nargs = '?', bang = true, desc = 'Search memories; with ! into the quickfix list' }, function(args)
  require('claude-mem').search(args.args, { quickfix = args.bang })
end)

define('Recall', { nargs = '?', desc = 'Recall memories for this project' }, function(args)
  require('claude-mem').recall(args.args)
end)

define('Remember', { nargs = '?', range = true, desc = 'Remember something about this code' }, function(args)
  require('claude-mem').remember(args.args, { args.line1, args.line2 })
end)

define('Show', { desc = 'Open the memories of the lens at or above the cursor' }, function()
  require('claude-mem').show()
end)

define('Digest', { desc = "Digest this project's new conversations" }, function()
  require('claude-mem').digest()
end)

---Attaching is scheduled so that setup() and filetype detection come first.
---@param buf integer
local function attach(buf)
  vim.schedule(function()
    require('claude-mem.server').attach(buf)
  end)
end

vim.api.nvim_create_autocmd({ 'BufWinEnter', 'BufWritePost' }, {
  group = vim.api.nvim_create_augroup('claude-mem', {}),
  callback = function(event)
    if event.file ~= '' then
      attach(event.buf)
    end
  end,
})

-- A plugin manager may load this file after the first windows have opened.
if vim.v.vim_did_enter == 1 then
  for _, win in ipairs(vim.api.nvim_list_wins()) do
    attach(vim.api.nvim_win_get_buf(win))
  end
end
