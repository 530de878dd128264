---Keeps our lenses fresh without switching on those of the user's other servers.
local M = {}

local namespace = vim.api.nvim_create_namespace('claude-mem.lenses')
local typing_pause_ms = 200

---@param client vim.lsp.Client
---@param buf integer
---@param handler lsp.Handler
function M.request(client, buf, handler)
  client:request('textDocument/codeLens', { textDocument = vim.lsp.util.make_text_document_params(buf) }, handler, buf)
end

---Neovim 0.12 draws the lenses of all a buffer's servers or of none, so while
---the user has them off, ours are drawn here as 0.11 draws them.
---@param buf integer
---@param lenses lsp.CodeLens[]
local function draw(buf, lenses)
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  if vim.lsp.codelens.is_enabled({ bufnr = buf }) then
    return
  end
  for _, lens in ipairs(lenses) do
    local mark = { virt_text = { { lens.command.title, 'LspCodeLens' } }, hl_mode = 'combine', strict = false }
    vim.api.nvim_buf_set_extmark(buf, namespace, lens.range.start.line, 0, mark)
  end
end

---@param client vim.lsp.Client
---@param buf integer
local function refresh(client, buf)
  if not vim.lsp.buf_is_attached(buf, client.id) then
    return
  end
  local tick = vim.b[buf].changedtick
  M.request(client, buf, function(err, lenses, ctx)
    if err or not vim.api.nvim_buf_is_loaded(buf) or vim.b[buf].changedtick ~= tick then
      return
    end
    if vim.fn.has('nvim-0.12') == 1 then
      draw(buf, lenses or {})
    else
      ---@diagnostic disable-next-line: deprecated
      vim.lsp.codelens.on_codelens(nil, lenses or {}, ctx)
    end
  end)
end

---@param client vim.lsp.Client
function M.refresh_all(client)
  for buf in pairs(client.attached_buffers) do
    refresh(client, buf)
  end
end

---@param client vim.lsp.Client
---@param buf integer
function M.watch(client, buf)
  local group = vim.api.nvim_create_augroup('claude-mem.lenses.' .. buf, {})
  local latest = 0
  vim.api.nvim_create_autocmd({ 'TextChanged', 'InsertLeave', 'BufEnter', 'BufWritePost' }, {
    group = group,
    buffer = buf,
    callback = function()
      latest = latest + 1
      local turn = latest
      vim.defer_fn(function()
        if turn == latest then
          refresh(client, buf)
        end
      end, typing_pause_ms)
    end,
  })
  vim.api.nvim_create_autocmd('LspDetach', {
    group = group,
    buffer = buf,
    callback = function(event)
      if event.data.client_id == client.id then
        vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
      end
    end,
  })
  refresh(client, buf)
end

return M
