---The user's settings: defaults, then vim.g.claude_mem, then setup().
local M = {}

---@class claude_mem.Settings
---@field path? string The claude-mem program.
---@field lenses? boolean Whether to show lenses.
---@field quickfix? boolean Whether searches fill the quickfix list and open no picker.

local types = { path = 'string', lenses = 'boolean', quickfix = 'boolean' }

---@type claude_mem.Settings
local given = {}

---@param settings table
local function validate(settings)
  vim.validate('claude-mem settings', settings, 'table')
  for name, value in pairs(settings) do
    if not types[name] then
      error(('claude-mem has no setting %q: use path, lenses or quickfix'):format(tostring(name)), 0)
    end
    vim.validate('claude-mem setting ' .. name, value, types[name])
  end
end

---`claude-mem install nvim` records where it is, since it may not be on PATH.
---@return string
local function default_path()
  local record = vim.api.nvim_get_runtime_file('lua/claude-mem/binary-path.txt', false)[1]
  local path = record and vim.fn.readfile(record)[1]
  return path and vim.fn.executable(path) == 1 and path or 'claude-mem'
end

---@param settings claude_mem.Settings
function M.set(settings)
  validate(settings)
  given = settings
end

---@return claude_mem.Settings
function M.get()
  local global = vim.g.claude_mem or {}
  validate(global)
  local settings = vim.tbl_extend('force', { lenses = true, quickfix = false }, global, given)
  settings.path = vim.fs.normalize(settings.path or default_path())
  return settings
end

return M
