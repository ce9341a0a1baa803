/* error.stack as V8 has it: an own accessor, whose first line is written when it is first read.
   https://v8.dev/docs/stack-trace-api */

static bool lg_is_identifier(JSValueConst name)
{
    JSString *text = JS_VALUE_GET_TAG(name) == JS_TAG_STRING ? JS_VALUE_GET_STRING(name) : NULL;
    for (uint32_t i = 0; text && i < text->len; i++)
        if (!lre_js_is_ident_next(string_get(text, i)))
            return false;
    return true;
}

/* Appends "Type." for a method. */
static bool lg_print_receiver(JSContext *ctx, DynBuf *out, JSStackFrame *frame, JSValueConst function_name)
{
    JSValueConst receiver = frame->this_val;
    bool is_global = js_same_value(ctx, receiver, ctx->global_obj);
    if (JS_IsUndefined(receiver) || JS_IsNull(receiver) || is_global || !lg_is_identifier(function_name))
        return false;
    JSValue type = JS_IsFunction(ctx, receiver) ? lg_own_name(ctx, receiver, JS_ATOM_name) : JS_UNDEFINED;
    JSGeneratorData *data = JS_GetOpaque(receiver, JS_CLASS_GENERATOR);
    if (data && data->state != JS_GENERATOR_STATE_COMPLETED)
        type = lg_own_name(ctx, data->func_state.frame.cur_func, JS_ATOM_name);
    lg_print_primitive(ctx, out, JS_IsUndefined(type) ? lg_constructor_name(ctx, receiver) : type);
    dbuf_putc(out, '.');
    return true;
}

/* Returns false for the built-ins that only pass a call on. */
static bool lg_print_frame(JSContext *ctx, DynBuf *out, JSStackFrame *frame)
{
    JSFunctionBytecode *code = JS_GetFunctionBytecode(frame->cur_func);
    JSValue name = code && code->func_name == JS_ATOM__eval_ ? JS_UNDEFINED : lg_own_name(ctx, frame->cur_func, JS_ATOM_name);
    JSCFunctionType apply = {.generic_magic = js_function_apply};
    if (!code && (JS_IsUndefined(name) || JS_IsCFunction(ctx, frame->cur_func, js_function_call, 0)
                  || JS_IsCFunction(ctx, frame->cur_func, apply.generic, 0)
                  || JS_IsCFunction(ctx, frame->cur_func, js_reflect_apply, 0))) {
        JS_FreeValue(ctx, name);
        return false;
    }
    dbuf_putstr(out, frame->is_constructor ? "\n    at new " : "\n    at ");
    bool is_named = frame->is_constructor || lg_print_receiver(ctx, out, frame, name) || !JS_IsUndefined(name);
    if (is_named)
        lg_print(ctx, out, JS_IsUndefined(name) ? "<anonymous> (" : "%v (", name);
    JS_FreeValue(ctx, name);
    if (code) {
        int column, line = find_line_num(ctx, code, lg_frame_offset(code, frame->cur_pc), &column);
        lg_print(ctx, out, "%k:%d:%d", code->filename, line, column);
    }
    lg_print(ctx, out, "%s%s", code ? "" : "<anonymous>", is_named ? ")" : "");
    return true;
}

/* Two private properties stand behind the accessor. The stack holds only the frames until the message,
   which is the one the error was made with or else undefined, has become null. */
static JSValue *lg_private_slot(JSContext *ctx, JSValueConst object, JSAtom key, bool may_add)
{
    JSProperty *property = NULL;
    if (JS_IsObject(object) && !find_own_property(&property, JS_VALUE_GET_OBJ(object), key) && may_add) {
        property = add_property(ctx, JS_VALUE_GET_OBJ(object), key, JS_PROP_WRITABLE);
        if (property)
            property->u.value = JS_UNDEFINED;
    }
    return property ? &property->u.value : NULL;
}

static void lg_set_private(JSContext *ctx, JSValueConst object, JSAtom key, JSValue value)
{
    JSValue *slot = lg_private_slot(ctx, object, key, true);
    if (slot)
        set_value(ctx, slot, value);
    else
        JS_FreeValue(ctx, value);
}

static JSValue lg_get_private(JSContext *ctx, JSValueConst object, JSAtom key)
{
    JSValue *slot = lg_private_slot(ctx, object, key, false);
    return slot ? js_dup(*slot) : JS_UNDEFINED;
}

static JSValue lg_set_stack(JSContext *ctx, JSValueConst error, int argc, JSValueConst *argv)
{
    lg_set_private(ctx, error, ctx->rt->host.stack_key, js_dup(argv[0]));
    lg_set_private(ctx, error, ctx->rt->host.message_key, JS_NULL);
    return JS_UNDEFINED;
}

/* Consumes the message. */
static JSValue lg_first_line(JSContext *ctx, JSValueConst error, JSValue message)
{
    if (JS_IsUndefined(message))
        return js_error_toString(ctx, error, 0, NULL);
    JSValue name = JS_GetProperty(ctx, error, JS_ATOM_name);
    name = JS_IsUndefined(name) ? JS_AtomToString(ctx, JS_ATOM_Error) : JS_ToStringFree(ctx, name);
    if (!JS_IsException(name) && !JS_IsEmptyString(name) && !JS_IsEmptyString(message))
        name = JS_ConcatString3(ctx, "", name, ": ");
    return JS_ConcatString(ctx, name, message);
}

static JSValue lg_get_stack(JSContext *ctx, JSValueConst error, int argc, JSValueConst *argv)
{
    JSValue stack = lg_get_private(ctx, error, ctx->rt->host.stack_key);
    if (!JS_IsString(stack))
        return stack;
    JSValue message = lg_get_private(ctx, error, ctx->rt->host.message_key);
    if (JS_IsNull(message))
        return stack;
    stack = JS_ConcatString(ctx, lg_first_line(ctx, error, message), stack);
    if (!JS_IsException(stack))
        lg_set_stack(ctx, error, 1, vc(&stack));
    return stack;
}

/* A realm's errors share the two functions. */
static void lg_add_stack_accessor(JSContext *ctx, JSValueConst error)
{
    JSValue *getter = &ctx->class_proto[LG_SLOT_STACK_GETTER], *setter = &ctx->class_proto[LG_SLOT_STACK_SETTER];
    if (!JS_IsObject(*setter)) {
        set_value(ctx, getter, JS_NewCFunction(ctx, lg_get_stack, "", 0));
        set_value(ctx, setter, JS_NewCFunction(ctx, lg_set_stack, "", 1));
    }
    if (JS_IsObject(error) && JS_IsObject(*getter) && JS_IsObject(*setter))
        JS_DefinePropertyGetSet(ctx, error, JS_ATOM_stack, js_dup(*getter), js_dup(*setter), JS_PROP_CONFIGURABLE);
}

/* Consumes the stack, which is either the frames or all that prepareStackTrace returned. */
static void lg_store_stack(JSContext *ctx, JSValueConst error, JSValue stack, bool is_complete)
{
    JSValue message = is_complete ? JS_NULL : JS_IsError(error) ? lg_own_name(ctx, error, JS_ATOM_message) : JS_UNDEFINED;
    lg_add_stack_accessor(ctx, error);
    lg_set_private(ctx, error, ctx->rt->host.stack_key, stack);
    lg_set_private(ctx, error, ctx->rt->host.message_key, message);
    if (JS_IsError(error))
        JS_VALUE_GET_OBJ(error)->u.object_data = JS_TRUE; /* throwing it must not capture another */
}
