/* Calls, table sorting and string patterns in the Lua interpreter. */
#include "lua.h"
#include "lauxlib.h"
#include "lualib.h"

static const char script[] =
    "local function fib(n)\n"
    "  if n < 2 then return n end\n"
    "  return fib(n - 1) + fib(n - 2)\n"
    "end\n"
    "local t, s = {}, {}\n"
    "for i = 1, 30000 do t[i] = (i * 7919) % 10007 end\n"
    "table.sort(t)\n"
    "for i = 1, 20000 do s[#s + 1] = string.format('%d:%s', t[i], 'ab') end\n"
    "print(fib(25), #table.concat(s):gsub('%d+', 'n'), t[15000])";

int main(void) {
  lua_State *lua = luaL_newstate();
  luaL_openlibs(lua);
  return luaL_dostring(lua, script);
}
