/* Errors in Chromium's words, as pages print them. */

/* For messages that need nothing beyond what the engine has already passed. */
static const struct {
    const char *stock, *chromium;
} lg_wordings[] = {
    {"'%s' is read-only", "Cannot assign to read only property '%s' of object '[object Array]'"},
    {"'this' can be initialized only once", "Super constructor may only be called once"},
    {"BigInt are forbidden in JSON.stringify", "Do not know how to serialize a BigInt"},
    {"BigInt division by zero", "Division by zero"},
    {"Date value is NaN", "Invalid time value"},
    {"bigint argument with unary +", "Cannot convert a BigInt value to a number"},
    {"cannot convert symbol to number", "Cannot convert a Symbol value to a number"},
    {"cannot convert symbol to string", "Cannot convert a Symbol value to a string"},
    {"cannot convert to object", "Cannot convert undefined or null to object"},
    {"cannot invoke a running generator", "Generator is already running"},
    {"circular prototype chain", "Cyclic __proto__ value"},
    {"empty array", "Reduce of empty array with no initial value"},
    {"expecting %%", "URI malformed"},
    {"expecting hex digit", "URI malformed"},
    {"expecting surrogate pair", "URI malformed"},
    {"invalid array length", "Invalid array length"},
    {"invalid character", "URI malformed"},
    {"invalid string length", "Invalid string length"},
    {"invalid value used as WeakMap key", "Invalid value used as weak map key"},
    {"malformed UTF-8", "URI malformed"},
    {"out of bound", "Offset is outside the bounds of the DataView"},
    {"private class field '%s' does not exist",
     "Cannot read private member %s from an object whose class did not declare it"},
    {"promise self resolution", "Chaining cycle detected for promise #<Promise>"},
    {"redeclaration of '%s'", "Identifier '%s' has already been declared"},
    {"string too long", "Invalid string length"},
    {"toPrimitive", "Cannot convert object to primitive value"},
    {"unexpected end of string", "Invalid or unexpected token"},
};

static const char *lg_reword(const char *format)
{
    for (int i = 0; i < countof(lg_wordings); i++)
        if (!strcmp(format, lg_wordings[i].stock))
            return lg_wordings[i].chromium;
    return format;
}

/* Consumes the value, which must be no object. */
static void lg_print_primitive(JSContext *ctx, DynBuf *out, JSValue value)
{
    size_t length;
    const char *text = JS_IsException(value) ? NULL : JS_ToCStringLen(ctx, &length, value);
    if (text)
        dbuf_put(out, text, length);
    JS_FreeCString(ctx, text);
    JS_FreeValue(ctx, value);
}

/* An own data property, or undefined. No script runs, nor any lookup of a platform object's named properties. */
static JSValue lg_own_data(JSContext *ctx, JSValueConst object, JSAtom key)
{
    bool is_plain = JS_IsObject(object) && !JS_IsProxy(object) && JS_GetClassID(object) != LG_CLASS_EXOTIC;
    JSValue value = is_plain ? lg_peek(ctx, object, key) : JS_UNDEFINED;
    return JS_IsUninitialized(value) || JS_IsException(value) ? JS_UNDEFINED : value;
}

/* An own string property that is not empty, or undefined. */
static JSValue lg_own_name(JSContext *ctx, JSValueConst object, JSAtom key)
{
    JSValue name = lg_own_data(ctx, object, key);
    if (JS_IsString(name) && !JS_IsEmptyString(name))
        return name;
    JS_FreeValue(ctx, name);
    return JS_UNDEFINED;
}

static JSValue lg_constructor_name(JSContext *ctx, JSValueConst value)
{
    JSValueConst start = JS_IsObject(value) ? value : JS_GetPrototypePrimitive(ctx, value);
    for (JSObject *p = object_or_null(start); p; p = p->shape->proto) {
        JSValue name = lg_own_name(ctx, JS_MKPTR(JS_TAG_OBJECT, p), JS_ATOM_Symbol_toStringTag);
        if (JS_IsUndefined(name)) {
            JSValue constructor = lg_own_data(ctx, JS_MKPTR(JS_TAG_OBJECT, p), JS_ATOM_constructor);
            name = lg_own_name(ctx, constructor, JS_ATOM_name);
            JS_FreeValue(ctx, constructor);
        }
        if (!JS_IsUndefined(name))
            return name;
    }
    return JS_AtomToString(ctx, JS_ATOM_Object);
}

static void lg_print_value(JSContext *ctx, DynBuf *out, JSValueConst value)
{
    JSFunctionBytecode *code = JS_GetFunctionBytecode(value);
    if (JS_IsSymbol(value))
        lg_print_primitive(ctx, out, js_symbol_toString(ctx, value, 0, NULL));
    else if (!JS_IsObject(value))
        lg_print_primitive(ctx, out, js_dup(value));
    else if (code && code->source)
        dbuf_put(out, code->source, code->source_len);
    else
        lg_print(ctx, out, JS_IsArray(value) ? "[object Array]" : "#<%c>", value);
}

static void lg_print_typed(JSContext *ctx, DynBuf *out, JSValueConst value)
{
    bool is_shown = JS_IsNumber(value) || JS_IsBool(value) || JS_IsNull(value);
    const char *format = JS_IsString(value) ? "%k \"%v\"" : is_shown ? "%k %v" : "%k";
    lg_print(ctx, out, format, js_operator_typeof(ctx, value), value);
}

static void lg_print_list(JSContext *ctx, DynBuf *out, const char *format, va_list arguments)
{
    for (; *format; format++) {
        if (*format != '%') {
            dbuf_putc(out, *format);
            continue;
        }
        switch (*++format) {
        case 's': dbuf_putstr(out, va_arg(arguments, const char *)); break;
        case 'd': dbuf_printf(out, "%d", va_arg(arguments, int)); break;
        case 'v': lg_print_value(ctx, out, va_arg(arguments, JSValue)); break;
        case 't': lg_print_typed(ctx, out, va_arg(arguments, JSValue)); break;
        case 'c': lg_print_primitive(ctx, out, lg_constructor_name(ctx, va_arg(arguments, JSValue))); break;
        case 'b': {
            DynBuf *text = va_arg(arguments, DynBuf *);
            dbuf_put(out, text->buf, text->size);
            break;
        }
        case 'k': {
            JSAtom key = va_arg(arguments, JSAtom);
            bool is_symbol = JS_AtomGetKind(ctx, key) == JS_ATOM_KIND_SYMBOL;
            dbuf_putstr(out, is_symbol ? "Symbol(" : "");
            lg_print_primitive(ctx, out, JS_AtomToString(ctx, key));
            dbuf_putstr(out, is_symbol ? ")" : "");
            break;
        }
        }
    }
}

static void lg_print(JSContext *ctx, DynBuf *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    lg_print_list(ctx, out, format, arguments);
    va_end(arguments);
}

static JSValue lg_throw_list(JSContext *ctx, int kind, const char *format, va_list arguments)
{
    DynBuf message;
    js_dbuf_init(ctx, &message);
    lg_print_list(ctx, &message, format, arguments);
    dbuf_putc(&message, 0);
    /* The interpreter adds the stack itself, once it has noted where it is. */
    JSStackFrame *frame = ctx->rt->current_stack_frame;
    bool needs_stack = !frame || !JS_GetFunctionBytecode(frame->cur_func);
    JSValue error = dbuf_error(&message) ? JS_EXCEPTION : JS_MakeError2(ctx, kind, needs_stack, (char *)message.buf);
    dbuf_free(&message);
    return JS_IsException(error) ? error : JS_Throw(ctx, error);
}

static JSValue lg_throw(JSContext *ctx, int kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    lg_throw_list(ctx, kind, format, arguments);
    va_end(arguments);
    return JS_EXCEPTION;
}

static int lg_refuse(JSContext *ctx, int flags, const char *format, ...)
{
    if (!(flags & JS_PROP_THROW) && !(flags & JS_PROP_THROW_STRICT && is_strict_mode(ctx)))
        return false;
    va_list arguments;
    va_start(arguments, format);
    lg_throw_list(ctx, JS_TYPE_ERROR, format, arguments);
    va_end(arguments);
    return -1;
}

static int lg_refuse_read_only(JSContext *ctx, int flags, JSValueConst object, JSAtom key)
{
    return lg_refuse(ctx, flags, "Cannot assign to read only property '%k' of %k '%v'", key,
                     js_operator_typeof(ctx, object), object);
}

static JSValue lg_throw_cannot_read(JSContext *ctx, JSValueConst nullish, JSAtom key)
{
    return key == JS_ATOM_Symbol_iterator ? lg_throw_not_iterable(ctx, nullish, false)
        : lg_throw(ctx, JS_TYPE_ERROR, "Cannot read properties of %v (reading '%k')", nullish, key);
}

static JSValue lg_throw_needs_new(JSContext *ctx, JSValueConst constructor)
{
    JSValue name = lg_own_name(ctx, constructor, JS_ATOM_name);
    const char *format = JS_IsUndefined(name) ? "Class constructors cannot be invoked without 'new'"
        : JS_GetFunctionBytecode(constructor) ? "Class constructor %v cannot be invoked without 'new'"
        : js_same_value(ctx, constructor, ctx->promise_ctor) ? "%v constructor cannot be invoked without 'new'"
        : "Constructor %v requires 'new'";
    lg_throw(ctx, JS_TYPE_ERROR, format, name);
    JS_FreeValue(ctx, name);
    return JS_EXCEPTION;
}

static int lg_parse_error_redeclared(JSParseState *s, JSAtom name)
{
    char text[ATOM_GET_STR_BUF_SIZE];
    return js_parse_error(s, "redeclaration of '%s'", JS_AtomGetStr(s->ctx, text, sizeof(text), name));
}
