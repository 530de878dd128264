---Makes the links in our Markdown short, and lets <CR> follow them. Neovim hides a
---link's address but still wraps the line as if it were shown, which tears the text apart.
local M = {}

local namespace = vim.api.nvim_create_namespace('claude-mem.links')

---@alias claude_mem.Jump fun(location: { uri: string, line: integer })

---@class claude_mem.Link
---@field first integer The label's first byte in the shortened line, from 0.
---@field last integer
---@field url string

---@param line string
---@return string shortened
---@return claude_mem.Link[]
local function split(line)
  local links, removed = {}, 0
  local shortened = line:gsub('()%[([^%[%]]+)%]%((file:///[^%s()]+)%)', function(at, label, url)
    local first = at - 1 - removed
    table.insert(links, { first = first, last = first + #label, url = url })
    removed = removed + #url + #'[]()'
    return label
  end)
  return shortened, links
end

---Opens the link under the cursor, or else the next one.
---@param jump claude_mem.Jump
local function follow(jump)
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local options = { details = true, overlap = true, limit = 1 }
  local mark = vim.api.nvim_buf_get_extmarks(0, namespace, { row - 1, column }, -1, options)[1]
  if mark then
    local uri, line = assert(mark[4]).url:match('^([^#]*)#?L?(%d*)')
    jump({ uri = uri, line = (tonumber(line) or 1) - 1 })
  end
end

---@param buf integer A scratch buffer of Markdown.
---@param jump claude_mem.Jump
function M.shorten(buf, jump)
  local modifiable = vim.bo[buf].modifiable
  vim.bo[buf].modifiable = true
  for row, line in ipairs(vim.api.nvim_buf_get_lines(buf, 0, -1, false)) do
    local shortened, links = split(line)
    if #links > 0 then
      vim.api.nvim_buf_set_text(buf, row - 1, 0, row - 1, #line, { shortened })
      vim.keymap.set('n', '<CR>', function()
        follow(jump)
      end, { buffer = buf, desc = 'Follow the link' })
    end
    for _, link in ipairs(links) do
      local mark = { end_col = link.last, hl_group = 'Underlined', url = link.url }
      vim.api.nvim_buf_set_extmark(buf, namespace, row - 1, link.first, mark)
    end
  end
  vim.bo[buf].modifiable = modifiable
end

---Shortens the links of each hover that holds a memory, before Neovim sizes its window.
---@param jump claude_mem.Jump
function M.watch_hovers(jump)
  vim.api.nvim_create_autocmd('FileType', {
    group = vim.api.nvim_create_augroup('claude-mem.links', {}),
    pattern = 'markdown',
    callback = function(event)
      local win = vim.fn.win_findbuf(event.buf)[1]
      if win and vim.w[win].lsp_floating_bufnr then
        local text = table.concat(vim.api.nvim_buf_get_lines(event.buf, 0, -1, false))
        if text:find('[memory](file:///', 1, true) then
          M.shorten(event.buf, jump)
        end
      end
    end,
  })
end

return M
