---Reads what a user would see, and waits for it.
local M = {}

---Every notification so far.
M.messages = ''

---@diagnostic disable-next-line: duplicate-set-field
vim.notify = function(message)
  M.messages = M.messages .. message .. '\n'
end

---@param what string
---@param done fun(): any
function M.wait(what, done)
  local finished = vim.wait(120000, function()
    return done() and true or false
  end, 20)
  assert(finished, ('timed out waiting for %s; messages:\n%s'):format(what, M.messages))
end

---@param text string
---@param part string
function M.has(text, part)
  return text:find(part, 1, true) ~= nil
end

---@param buf integer
local function text_of(buf)
  return table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, false), '\n')
end

---Opens a file, waits for the server, and puts the cursor on a function's name.
---@param file string
---@param name string
function M.go_to(file, name)
  vim.cmd.edit(file)
  M.wait('the server', function()
    return vim.lsp.get_clients({ name = 'claude-mem', bufnr = 0 })[1]
  end)
  assert(vim.fn.search([[^func \zs]] .. name, 'cw') > 0)
end

---@return string text The virtual text of the cursor's line, whoever drew it.
function M.lens()
  vim.cmd('redraw!')
  local row, text = vim.fn.line('.') - 1, ''
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, -1, { row, 0 }, { row, -1 }, { details = true })) do
    local details = assert(mark[4])
    for _, chunk in ipairs(details.virt_text or (details.virt_lines or {})[1] or {}) do
      text = text .. chunk[1]
    end
  end
  return vim.trim(text)
end

---@return integer win The window that K opens.
function M.open_hover()
  vim.lsp.buf.hover()
  M.wait('the hover', function()
    return vim.b.lsp_floating_preview
  end)
  return vim.b.lsp_floating_preview
end

---@return string text What K shows.
function M.hover()
  local win = M.open_hover()
  local text = text_of(vim.api.nvim_win_get_buf(win))
  vim.api.nvim_win_close(win, true)
  vim.b.lsp_floating_preview = nil
  return text
end

---@return string text What the plugin's window shows, which is then closed.
function M.read()
  M.wait('the window', function()
    return vim.b.claude_mem_view
  end)
  local text = text_of(0)
  vim.cmd.normal('q')
  return text
end

---Answers pickers with the first item that holds one of the given texts.
---@param ... string
function M.choose(...)
  local wanted = { ... }
  ---@diagnostic disable-next-line: duplicate-set-field
  vim.ui.select = function(items, opts, on_choice)
    local part = table.remove(wanted, 1)
    for index, item in ipairs(items) do
      if M.has((opts.format_item or tostring)(item), part) then
        return on_choice(item, index)
      end
    end
    M.messages = M.messages .. ('no item holds %s: %s\n'):format(part, vim.inspect(items))
  end
end

---Answers prompts.
---@param text string
function M.type(text)
  ---@diagnostic disable-next-line: duplicate-set-field
  vim.ui.input = function(_, on_confirm)
    on_confirm(text)
  end
end

function M.digest()
  vim.cmd.ClaudeMemDigest()
  M.wait('the digest', function()
    return M.messages:match('Digesting.-\n.*%d')
  end)
end

return M
