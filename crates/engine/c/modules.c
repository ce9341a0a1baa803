/* Compiling scripts, and linking modules by hand. */

/* The text must end in a NUL, which the length leaves out. */
JSValue lg_compile(JSContext *ctx, LGSlice text, const char *name, int line, bool is_module)
{
    int flags = (is_module ? JS_EVAL_TYPE_MODULE : JS_EVAL_TYPE_GLOBAL) | JS_EVAL_FLAG_COMPILE_ONLY;
    JSEvalOptions options = {JS_EVAL_OPTIONS_VERSION, flags, name, line};
    return JS_Eval2(ctx, text.data, text.length, &options);
}

/* The realm owns its modules, so the host holds them by plain pointer. */
JSModuleDef *lg_into_module(JSContext *ctx, JSValue compiled)
{
    JSModuleDef *module = JS_VALUE_GET_PTR(compiled);
    JS_FreeValue(ctx, compiled);
    return module;
}

/* The specifier of a module's nth import, or undefined past the last. */
JSValue lg_module_request(JSContext *ctx, JSModuleDef *module, uint32_t n, JSValue *attributes)
{
    if (n >= module->req_module_entries_count)
        return JS_UNDEFINED;
    set_value(ctx, attributes, js_dup(module->req_module_entries[n].attributes));
    return JS_AtomToString(ctx, module->req_module_entries[n].module_name);
}

void lg_module_resolve(JSModuleDef *module, uint32_t n, JSModuleDef *dependency)
{
    if (n < module->req_module_entries_count)
        module->req_module_entries[n].module = dependency;
}

/* Marks a graph as resolved, unless a request in it is still open. */
static bool lg_mark_resolved(JSContext *ctx, JSModuleDef *module)
{
    if (module->resolved)
        return true;
    module->resolved = !js_check_stack_overflow(ctx->rt, 0);
    for (int i = 0; module->resolved && i < module->req_module_entries_count; i++) {
        JSModuleDef *dependency = module->req_module_entries[i].module;
        module->resolved = dependency && lg_mark_resolved(ctx, dependency);
    }
    return module->resolved;
}

JSValue lg_module_evaluate(JSContext *ctx, JSModuleDef *module)
{
    if (!lg_mark_resolved(ctx, module))
        return JS_ThrowTypeError(ctx, "the module graph is incomplete or too deep");
    return JS_EvalFunction(ctx, JS_NewModuleValue(ctx, module));
}

/* The names that a module takes from its nth import, or undefined if it exports them all with `export *`. */
JSValue lg_module_imported_names(JSContext *ctx, JSModuleDef *module, uint32_t n)
{
    for (int i = 0; i < module->star_export_entries_count; i++)
        if (module->star_export_entries[i].req_module_idx == n)
            return JS_UNDEFINED;
    JSValue names = JS_NewArray(ctx);
    int imports = module->import_entries_count;
    for (int i = 0, count = 0; i < imports + module->export_entries_count && !JS_IsException(names); i++) {
        JSAtom name = JS_ATOM__star_;
        JSExportEntry *exported = i < imports ? NULL : &module->export_entries[i - imports];
        if (!exported && module->import_entries[i].req_module_idx == n)
            name = module->import_entries[i].import_name;
        else if (exported && exported->export_type == JS_EXPORT_TYPE_INDIRECT && exported->u.req_module_idx == n)
            name = exported->local_name;
        if (name != JS_ATOM__star_ &&
            JS_DefinePropertyValueUint32(ctx, names, count++, JS_AtomToString(ctx, name), JS_PROP_C_W_E) < 0)
            set_value(ctx, &names, JS_EXCEPTION);
    }
    return names;
}

void lg_module_set_namespace(JSContext *ctx, JSModuleDef *module, JSValue object)
{
    set_value(ctx, &module->module_ns, object);
}

/* The engine asserts that it is never asked to evaluate a graph with such a module in it. */
bool lg_module_is_running(JSModuleDef *module)
{
    return module->status == JS_MODULE_STATUS_EVALUATING;
}
