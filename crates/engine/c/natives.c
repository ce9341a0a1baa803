/* Objects whose data and behaviour are in Rust. */

enum { LG_CLASS_PLAIN = JS_CLASS_INIT_COUNT, LG_CLASS_EXOTIC, LG_CLASS_FUNCTION, LG_CLASS_UNUSED };

/* These classes take no prototype from the realm, which keeps values of ours in those places instead. */
enum { LG_SLOT_HOST = LG_CLASS_PLAIN, LG_SLOT_STACK_GETTER, LG_SLOT_STACK_SETTER, LG_SLOT_BUILTINS };

void *lg_native(JSValueConst value)
{
    JSClassID class_id = JS_GetClassID(value);
    return class_id >= LG_CLASS_PLAIN ? JS_VALUE_GET_OBJ(value)->u.opaque : NULL;
}

static void lg_finalize(JSRuntime *rt, JSValueConst self)
{
    void *native = lg_native(self);
    if (native)
        lg_hooks->finalize(native);
}

static void lg_mark(JSRuntime *rt, JSValueConst self, JS_MarkFunc *mark)
{
    void *native = lg_native(self);
    if (native)
        lg_hooks->mark(native, mark);
}

static JSValue lg_invoke(JSContext *ctx, JSValueConst function, JSValueConst self, int argc, JSValueConst *argv, int flags)
{
    if (js_check_stack_overflow(ctx->rt, 0))
        return JS_ThrowStackOverflow(ctx);
    return lg_hooks->invoke(ctx, lg_native(function), &self, (LGSlice){argv, argc}, flags & JS_CALL_FLAG_CONSTRUCTOR);
}

static int lg_get_own(JSContext *ctx, JSPropertyDescriptor *descriptor, JSValueConst self, JSAtom key)
{
    int flags;
    JSValue value = lg_hooks->get_own(ctx, &self, key, &flags);
    if (JS_IsException(value))
        return -1;
    if (JS_IsUninitialized(value))
        return false;
    if (descriptor)
        *descriptor = (JSPropertyDescriptor){flags, value, JS_UNDEFINED, JS_UNDEFINED};
    else
        JS_FreeValue(ctx, value);
    return true;
}

static int lg_own_keys(JSContext *ctx, JSPropertyEnum **table, uint32_t *length, JSValueConst self)
{
    JSValue keys = lg_hooks->own_keys(ctx, &self), *values;
    uint32_t count;
    if (!js_get_fast_array(ctx, keys, &values, &count))
        return -1;
    *length = 0;
    *table = js_mallocz(ctx, (count + 1) * sizeof(**table));
    for (uint32_t i = 0; *table && i < count; i++) {
        JSAtom key = JS_ValueToAtom(ctx, values[i]);
        if (find_own_property1(JS_VALUE_GET_OBJ(self), key))
            JS_FreeAtom(ctx, key); /* the engine lists the ordinary property that hides this one */
        else
            (*table)[(*length)++].atom = key;
    }
    JS_FreeValue(ctx, keys);
    return *table ? 0 : -1;
}

/* The hooks answer true (done), false (refused) or undefined (an ordinary property). */
static int lg_define_own(JSContext *ctx, JSValueConst self, JSAtom key, JSValueConst value,
                         JSValueConst getter, JSValueConst setter, int flags)
{
    JSValue done = flags & JS_PROP_HAS_VALUE ? lg_hooks->set_own(ctx, &self, key, &value) : JS_UNDEFINED;
    if (JS_IsException(done))
        return -1;
    if (JS_IsUndefined(done))
        return JS_DefineProperty(ctx, self, key, value, getter, setter, flags | JS_PROP_NO_EXOTIC);
    return JS_VALUE_GET_BOOL(done) ? true : lg_refuse_read_only(ctx, flags, self, key);
}

static int lg_delete_own(JSContext *ctx, JSValueConst self, JSAtom key)
{
    JSValue done = lg_hooks->delete_own(ctx, &self, key);
    return JS_IsException(done) ? -1 : JS_IsUndefined(done) || JS_VALUE_GET_BOOL(done);
}

static void lg_register_classes(JSRuntime *rt)
{
    static JSClassExoticMethods exotic = {lg_get_own, lg_own_keys, lg_delete_own, lg_define_own};
    JS_NewClass(rt, LG_CLASS_PLAIN, &(JSClassDef){"Object", lg_finalize, lg_mark});
    JS_NewClass(rt, LG_CLASS_EXOTIC, &(JSClassDef){"Object", lg_finalize, lg_mark, NULL, &exotic});
    JS_NewClass(rt, LG_CLASS_FUNCTION, &(JSClassDef){"Function", lg_finalize, lg_mark, lg_invoke, &exotic});
    JS_NewClass(rt, LG_CLASS_UNUSED, &(JSClassDef){"Object"});
    init_class_range(rt, js_domexception_class_def, JS_CLASS_DOM_EXCEPTION, countof(js_domexception_class_def));
}

JSValue lg_new_native(JSContext *ctx, JSValueConst prototype, int kind)
{
    return JS_NewObjectProtoClass(ctx, prototype, LG_CLASS_PLAIN + kind);
}

/* An ordinary object, which is what a global starts as, becomes a native one. */
void lg_attach_native(JSValueConst object, void *native)
{
    JSObject *p = JS_VALUE_GET_OBJ(object);
    if (p->class_id == JS_CLASS_OBJECT)
        p->class_id = LG_CLASS_PLAIN;
    p->u.opaque = native;
}

/* One value per realm that the collector sees. */
JSValue *lg_realm_slot(JSContext *ctx)
{
    return &ctx->class_proto[LG_SLOT_HOST];
}

JSContext *lg_function_realm(JSContext *ctx, JSValueConst function)
{
    JSContext *realm = JS_GetFunctionRealm(ctx, function);
    if (!realm)
        JS_FreeValue(ctx, JS_GetException(ctx));
    return realm ? realm : ctx;
}

void lg_mark_realm(JSRuntime *rt, JSContext *ctx, JS_MarkFunc *mark)
{
    mark(rt, &ctx->header);
}

int lg_define_lazy(JSContext *ctx, JSValueConst object, JSAtom key, void *recipe, int flags)
{
    if (!JS_IsObject(object) || find_own_property1(JS_VALUE_GET_OBJ(object), key))
        return false;
    return JS_DefineAutoInitProperty(ctx, object, key, JS_AUTOINIT_ID_PROP, (char *)recipe + LG_LAZY_BIT, flags);
}
