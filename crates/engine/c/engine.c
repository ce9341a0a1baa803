/* The engine as one translation unit, so that our additions can reach its internals.
   src/raw/ffi.rs declares everything here that is not static. */
#include "hooks.h"

#include "quickjs-patched.c"

#include "natives.c"

#include "builtins.c"
#include "bytecode.c"
#include "hooks.c"
#include "lazy.c"
#include "legacy.c"
#include "modules.c"
#include "promises.c"
#include "spares.c"

#include "wording.c"

#include "json.c"
#include "operands.c"
#include "stack.c"
