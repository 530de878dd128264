---What a lens or a code action does. Each takes the argument that the server gave it.
local server = require('claude-mem.server')
local view = require('claude-mem.view')

local M = {}

---@param args { uri: string, ids: string[] }
function M.open(args)
  server.call('show', args, function(result)
    view.read(result.markdown)
  end)
end

---@param args { uri: string, range?: lsp.Range, text?: string }
function M.ask_and_remember(args)
  ---@param text? string
  local function remember(text)
    if text and vim.trim(text) ~= '' then
      server.call('remember', vim.tbl_extend('force', args, { text = text }), function(memory)
        view.notify(('Remembered (%s).'):format(memory.kind))
      end)
    end
  end
  if args.text and args.text ~= '' then
    remember(args.text)
  else
    vim.ui.input({ prompt = 'Remember: ' }, remember)
  end
end

---@param args { uri: string, id: string }
function M.confirm_and_forget(args)
  vim.ui.select({ 'Keep it', 'Forget it' }, { prompt = 'Forget this memory for good?' }, function(_, index)
    if index == 2 then
      server.call('forget', args, function()
        view.notify('Forgotten.')
      end)
    end
  end)
end

return M
