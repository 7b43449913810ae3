"""The manual's set-up for Neovim, in the real editor."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import PALACE

MANUAL = Path(__file__).parents[2] / "docs/editors.md"
SESSION = """
local function shown()
  vim.cmd.redraw()
  local texts = {}
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })) do
    for _, piece in ipairs((mark[4].virt_lines or {{}})[1]) do table.insert(texts, piece[1]) end
  end
  return vim.trim(table.concat(texts))
end
local function see(text)
  assert(vim.wait(90000, function() return shown() == text end, 100), text .. " never replaced " .. shown())
end
vim.cmd.edit("auth/tokens.py")
see("1 learning")
vim.cmd("%s/sha256/sha512/ | write")
see("1 learning, 1 drifted")
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find("^Confirm") end })
see("1 learning")
"""


def has_neovim():
    nvim = shutil.which("nvim")
    return (
        nvim
        and not subprocess.run(
            [nvim, "--clean", "-es", "+if !has('nvim-0.12') | cquit | endif", "+q"]
        ).returncode
    )


@pytest.mark.skipif(not has_neovim(), reason="Neovim 0.12 is not on PATH")
def test_a_lens_follows_an_edit_and_a_confirmation(shop, home):
    shop.commit().open().learn("Unsalted", anchors=["auth/tokens.py::make_token"])
    [set_up] = re.findall(r"(?ms)^```lua\n(.*?)^```", MANUAL.read_text(encoding="utf-8"))
    program = ", ".join(f"[[{word}]]" for word in PALACE)
    script = home / "session.lua"
    script.write_text(set_up.replace('{ "palace", ', f"{{ {program}, ") + SESSION, encoding="utf-8")
    command = ["nvim", "--clean", "--headless", "-n", "-l", os.fspath(script)]
    done = subprocess.run(command, cwd=shop.root, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, done.stderr
