---Puts the server's answers on the screen.
local links = require('claude-mem.links')

local M = {}

local window_options = {
  wrap = true,
  linebreak = true,
  breakindent = true,
  conceallevel = 2,
  concealcursor = 'nc',
  number = false,
  relativenumber = false,
  spell = false,
}

---@class claude_mem.Memory
---@field id string
---@field kind string
---@field text string
---@field path string The memory's Markdown file.
---@field time? string
---@field location? { uri: string, line: integer } Where its code is today. Lines count from 0.

---@param message string
---@param level? integer
function M.notify(message, level)
  vim.notify('claude-mem: ' .. message, level)
end

---Shows Markdown in a window that later answers reuse.
---@param markdown string
function M.read(markdown)
  local buf = vim.api.nvim_create_buf(false, true)
  -- The text comes from conversations and teammates, so it may not set options.
  vim.bo[buf].modeline = false
  vim.api.nvim_buf_set_lines(buf, 0, -1, false, vim.split(markdown, '\r?\n', { trimempty = true }))
  links.shorten(buf, M.jump)
  vim.bo[buf].modifiable = false
  vim.bo[buf].bufhidden = 'wipe'
  vim.b[buf].claude_mem_view = true
  vim.keymap.set('n', 'q', '<C-w>c', { buffer = buf, nowait = true, desc = 'Close' })

  local win = vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(function(other)
    return vim.b[vim.api.nvim_win_get_buf(other)].claude_mem_view
  end)
  if win then
    vim.api.nvim_win_set_buf(win, buf)
    vim.api.nvim_set_current_win(win)
  else
    win = vim.api.nvim_open_win(buf, true, { split = 'below' })
  end
  vim.api.nvim_buf_set_name(buf, 'claude-mem://memories/' .. buf)
  vim.bo[buf].filetype = 'markdown'
  vim.treesitter.start(buf)
  for option, value in pairs(window_options) do
    vim.wo[win][0][option] = value
  end
end

---@param memory claude_mem.Memory
---@return string
local function line_of(memory)
  return ('%-12s %-10s  %s'):format(memory.kind, (memory.time or ''):sub(1, 10), (memory.text:gsub('[%s%c]+', ' ')))
end

---@param memory claude_mem.Memory
---@return string file Its code where it has any, else its own file.
---@return integer line
local function place_of(memory)
  if memory.location then
    return vim.uri_to_fname(memory.location.uri), memory.location.line + 1
  end
  return memory.path, 1
end

---@param title string
---@param memories claude_mem.Memory[]
function M.quickfix(title, memories)
  local items = vim.tbl_map(function(memory)
    local file, line = place_of(memory)
    return { filename = file, lnum = line, text = line_of(memory) }
  end, memories)
  vim.fn.setqflist({}, ' ', { title = title, items = items })
  vim.cmd('botright copen')
end

---Neovim's own picker prints every item in full, so each is cut to one row.
---@param memory claude_mem.Memory
---@return string
local function row_of(memory)
  local line, width = line_of(memory), vim.o.columns - #'99: ' - 1
  if vim.fn.strdisplaywidth(line) <= width then
    return line
  end
  return vim.fn.matchstr(line, ([[^.*\%%<%dv]]):format(width + 1)) .. '…'
end

---@param title string
---@param memories claude_mem.Memory[]
---@param on_choice fun(memory: claude_mem.Memory)
function M.pick(title, memories, on_choice)
  vim.ui.select(memories, { prompt = title, kind = 'claude-mem', format_item = row_of }, function(memory)
    if memory then
      on_choice(memory)
    end
  end)
end

---Opens a place in the window of the code, and not in our own or in a hover.
---@param location { uri: string, line: integer }
function M.jump(location)
  if vim.w.lsp_floating_bufnr then
    vim.api.nvim_win_close(0, true)
  elseif vim.b.claude_mem_view then
    vim.cmd.wincmd('p')
  end
  local position = { line = location.line, character = 0 }
  vim.lsp.util.show_document({ uri = location.uri, range = { start = position, ['end'] = position } }, 'utf-16')
end

return M
