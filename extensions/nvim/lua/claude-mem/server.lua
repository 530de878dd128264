---Starts `claude-mem lsp`, one process for each project, and sends it commands.
local config = require('claude-mem.config')
local lenses = require('claude-mem.lenses')
local links = require('claude-mem.links')
local view = require('claude-mem.view')

local M = { name = 'claude-mem' }

local poll_ms = 10

---@param buf integer
---@return string? path The buffer's file, unless it is a terminal, a help page, a URL or the like.
function M.file_of(buf)
  local path = vim.api.nvim_buf_get_name(buf)
  if vim.bo[buf].buftype == '' and path ~= '' and not path:match('^%a[%w+.-]+://') then
    return path
  end
end

---@param path string
---@return string? root The repository that holds the path, else the working folder if that does.
local function root_of(path)
  local cwd = vim.fn.getcwd()
  return vim.fs.root(path, '.git') or (vim.fs.relpath(cwd, path) and cwd)
end

---Lenses and code actions name the server's commands. These three need the user.
---@type table<string, fun(command: lsp.Command, ctx: table)>
local commands = {}
for name, action in pairs({ show = 'open', remember = 'ask_and_remember', forget = 'confirm_and_forget' }) do
  commands['claudeMem.' .. name] = function(command)
    require('claude-mem.actions')[action](command.arguments[1])
  end
end

---@param root string
---@param opts vim.lsp.start.Opts
---@return vim.lsp.Client?
local function start(root, opts)
  local settings = config.get()
  local program = vim.fn.exepath(settings.path)
  if program == '' then
    local message = 'claude-mem: %s was not found. Run "claude-mem install nvim", or see :help claude-mem-settings.'
    local notify = opts.bufnr and vim.notify_once or vim.notify
    notify(message:format(settings.path), vim.log.levels.ERROR)
    return nil
  end
  links.watch_hovers(view.jump)
  local id = vim.lsp.start({
    name = M.name,
    cmd = { program, 'lsp' },
    root_dir = root,
    init_options = { showsMemories = true },
    settings = { claudeMem = { lenses = settings.lenses } },
    commands = commands,
    on_attach = lenses.watch,
    handlers = {
      -- The server's one question is its offer to digest. Neovim's prompt for it would swallow what is being typed.
      ['window/showMessageRequest'] = function()
        view.notify('This project has conversations with Claude. :ClaudeMemDigest turns them into memories.')
        return vim.NIL
      end,
      ['claudeMem/changed'] = function(_, _, ctx)
        lenses.refresh_all(assert(vim.lsp.get_client_by_id(ctx.client_id)))
      end,
    },
  }, opts)
  return id and vim.lsp.get_client_by_id(id)
end

---Gives a buffer hover and lenses, if it is a file of a project.
---@param buf integer
function M.attach(buf)
  if not vim.api.nvim_buf_is_loaded(buf) or #vim.lsp.get_clients({ name = M.name, bufnr = buf }) > 0 then
    return
  end
  local file = M.file_of(buf)
  -- A commit message being edited is in the repository, but is not part of it.
  local root = file and not file:find('[/\\]%.git[/\\]') and root_of(file)
  if root then
    start(root, { bufnr = buf })
  end
end

---@return string uri The current file, else the working folder. It chooses the project.
function M.current_uri()
  return vim.uri_from_fname(M.file_of(0) or vim.fn.getcwd())
end

---Waits for a server to start, without holding up the editor.
---@param client vim.lsp.Client
---@param run fun()
local function when_ready(client, run)
  if client:is_stopped() then
    view.notify('The server did not start. Run :checkhealth claude-mem.', vim.log.levels.ERROR)
  elseif client.initialized then
    run()
  else
    vim.defer_fn(function()
      when_ready(client, run)
    end, poll_ms)
  end
end

---Runs a command of the server, and shows the error if it fails.
---@param name string
---@param args { uri: string }|table
---@param on_result fun(result: any)
function M.call(name, args, on_result)
  local path = vim.uri_to_fname(args.uri)
  local client = start(root_of(path) or vim.fn.getcwd(), { attach = false })
  if not client then
    return
  end
  when_ready(client, function()
    local params = { command = 'claudeMem.' .. name, arguments = { args } }
    client:request('workspace/executeCommand', params, function(err, result)
      if err then
        return view.notify(err.message, vim.log.levels.ERROR)
      end
      on_result(result)
    end)
  end)
end

return M
