---The plugin's Lua interface. See :help claude-mem.
local actions = require('claude-mem.actions')
local config = require('claude-mem.config')
local lenses = require('claude-mem.lenses')
local server = require('claude-mem.server')
local view = require('claude-mem.view')

local M = {}

local quickfix_results = 100

---Changes settings. The plugin works without this call.
---@param settings? claude_mem.Settings
function M.setup(settings)
  config.set(settings or {})
  for _, client in ipairs(vim.lsp.get_clients({ name = server.name })) do
    client.settings = { claudeMem = { lenses = config.get().lenses } }
    client:notify('workspace/didChangeConfiguration', { settings = client.settings })
    lenses.refresh_all(client)
  end
end

---Searches the project's memories, or lists the latest when there is no query.
---@param query? string
---@param opts? { quickfix?: boolean }
function M.search(query, opts)
  local uri = server.current_uri()
  local all = vim.trim(query or '') == ''
  local quickfix = (opts and opts.quickfix) or config.get().quickfix
  -- A picker gets what fits on the screen with its prompt.
  local top = quickfix and quickfix_results or math.max(vim.o.lines - 4, 5)
  server.call(all and 'list' or 'search', { uri = uri, query = query, top = top }, function(memories)
    if #memories == 0 then
      return view.notify(all and 'No memories yet. Run :ClaudeMemDigest.' or 'No memory matches.')
    end
    local title = all and 'Memories' or 'Memories: ' .. query
    if quickfix then
      return view.quickfix(title, memories)
    end
    view.pick(title, memories, function(memory)
      if memory.location then
        view.jump(memory.location)
      end
      actions.open({ uri = uri, ids = { memory.id } })
    end)
  end)
end

---Shows the project's briefing, about the query if there is one.
---@param query? string
function M.recall(query)
  server.call('recall', { uri = server.current_uri(), query = query }, function(result)
    view.read(result.markdown)
  end)
end

---Adds a memory about some lines, and asks for its text when none is given.
---@param text? string
---@param lines? [integer, integer] The first and last, counted from 1. The default is the cursor's line.
function M.remember(text, lines)
  local args = { uri = server.current_uri(), text = text }
  if server.file_of(0) then
    local first, last = unpack(lines or { vim.fn.line('.'), vim.fn.line('.') })
    args.range = {
      start = { line = first - 1, character = 0 },
      ['end'] = { line = last - 1, character = vim.str_utfindex(vim.fn.getline(last), 'utf-16') },
    }
  end
  actions.ask_and_remember(args)
end

---Opens the memories of the nearest lens at or above the cursor.
function M.show()
  local buf, row = vim.api.nvim_get_current_buf(), vim.fn.line('.') - 1
  local client = vim.lsp.get_clients({ name = server.name, bufnr = buf })[1]
  if not client then
    return view.notify('This buffer is not a file of a project.')
  end
  lenses.request(client, buf, function(err, found)
    local nearest ---@type lsp.CodeLens?
    for _, lens in ipairs(found or {}) do
      local line = lens.range.start.line
      if line <= row and (not nearest or line >= nearest.range.start.line) then
        nearest = lens
      end
    end
    if not nearest then
      return view.notify(err and err.message or 'There is no lens at or above the cursor.')
    end
    client:exec_cmd(nearest.command, { bufnr = buf })
  end)
end

---Digests the project's new conversations in the background.
function M.digest()
  view.notify('Digesting…')
  server.call('digest', { uri = server.current_uri() }, function(result)
    view.notify(result.summary)
  end)
end

return M
