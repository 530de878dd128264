---:checkhealth claude-mem
local M = {}

local health = vim.health
local timeout_ms = 10000

---@param path string
local function check_program(path)
  local program = vim.fn.exepath(path)
  if program == '' then
    return health.error(
      path .. ' was not found',
      { 'Run "claude-mem install nvim", or see :help claude-mem-settings.' }
    )
  end
  local help = vim.system({ program, 'lsp', '--help' }):wait(timeout_ms)
  if not (help.stdout or ''):find('--stdio', 1, true) then
    return health.error(program .. ' has no language server, so it may be another tool of this name', {
      'Set "path": see :help claude-mem-settings.',
    })
  end
  health.ok(('%s (%s)'):format(vim.trim(vim.system({ program, '--version' }):wait(timeout_ms).stdout or ''), program))
end

function M.check()
  health.start('claude-mem')
  if vim.fn.has('nvim-0.11') == 0 then
    return health.error('Neovim 0.11 or later is needed')
  end
  local valid, settings = pcall(require('claude-mem.config').get)
  if not valid then
    return health.error(tostring(settings))
  end
  check_program(settings.path)

  local clients = vim.lsp.get_clients({ name = require('claude-mem.server').name })
  for _, client in ipairs(clients) do
    health.ok('A server is running for ' .. client.root_dir)
  end
  if #clients == 0 then
    health.info('No server is running. One starts when you open a file of a project.')
  end
  health.info('"claude-mem doctor" checks the memories themselves.')
end

return M
