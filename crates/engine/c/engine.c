/* The engine as one translation unit, so that our additions can reach its internals.
   src/raw/ffi.rs declares everything here that is not static. */
#include "hooks.h"

#include "quickjs-patched.c"

#include "natives.c"

#include "builtins.c"
#include "hooks.c"
#include "modules.c"

#include "wording.c"

#include "json.c"
#include "operands.c"
#include "stack.c"
