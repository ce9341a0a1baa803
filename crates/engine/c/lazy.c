/* Built-ins that most pages never touch, and that would be a quarter of the cost of making a realm.
   They are installed on a stand-in for the global object, when one is named or an instance is made. */

static int lg_add_lazy_builtins(JSContext *ctx)
{
    JSValue *stand_in = &ctx->class_proto[LG_SLOT_BUILTINS];
    *stand_in = JS_NewObjectProto(ctx, JS_NULL);
    /* Typed arrays share the function that arrays start with. */
    JSValue to_string = JS_GetProperty(ctx, ctx->class_proto[JS_CLASS_ARRAY], JS_ATOM_toString);
    if (JS_DefinePropertyValue(ctx, *stand_in, JS_ATOM_toString, to_string, 0) < 0)
        return -1;
    JSAtom names[4 + JS_TYPED_ARRAY_COUNT] = {JS_NewAtom(ctx, "Atomics"), JS_ATOM_ArrayBuffer, JS_ATOM_DataView, JS_ATOM_DOMException};
    for (int i = 0; i < JS_TYPED_ARRAY_COUNT; i++)
        names[4 + i] = JS_ATOM_Uint8ClampedArray + i;
    int status = names[0] ? 0 : -1;
    for (int i = 0; i < countof(names) && status >= 0; i++)
        status = JS_DefineAutoInitProperty(ctx, ctx->global_obj, names[i], JS_AUTOINIT_ID_PROP, (void *)&lg_lazy_builtin,
                                           JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE);
    JS_FreeAtom(ctx, names[0]);
    return status < 0 ? -1 : JS_SetPropertyFunctionList(ctx, ctx->global_obj, js_base64_funcs, countof(js_base64_funcs));
}

static no_inline void lg_install_builtins(JSContext *ctx, int class_id)
{
    JSValue *stand_in = &ctx->class_proto[LG_SLOT_BUILTINS], global = ctx->global_obj;
    ctx->global_obj = *stand_in;
    *stand_in = global;
    /* These fail only when the heap is full, which halts the engine. */
    if (class_id == JS_CLASS_DOM_EXCEPTION)
        JS_AddIntrinsicDOMException(ctx);
    else if (JS_IsNull(ctx->class_proto[JS_CLASS_ARRAY_BUFFER]) && class_id >= JS_CLASS_ARRAY_BUFFER && class_id <= JS_CLASS_DATAVIEW)
        JS_AddIntrinsicTypedArrays(ctx);
    *stand_in = ctx->global_obj;
    ctx->global_obj = global;
}

static JSValue lg_class_prototype(JSContext *ctx, int class_id)
{
    if (unlikely(JS_IsNull(ctx->class_proto[class_id])))
        lg_install_builtins(ctx, class_id);
    return js_dup(ctx->class_proto[class_id]);
}

static JSValue lg_get_lazy_builtin(JSContext *ctx, JSAtom name)
{
    JS_FreeValue(ctx, lg_class_prototype(ctx, name == JS_ATOM_DOMException ? JS_CLASS_DOM_EXCEPTION : JS_CLASS_ARRAY_BUFFER));
    return JS_GetProperty(ctx, ctx->class_proto[LG_SLOT_BUILTINS], name);
}

/* An interface's members are many, and a page uses few. Until its first use a member is only a number, by which the
   host makes its function. One that is not writable is an accessor, whose setter has the next number. */

/* False if the object has a property of that name already. */
int lg_define_lazy_member(JSContext *ctx, JSValueConst object, JSAtom key, uint32_t number, int flags)
{
    if (!JS_IsObject(object) || find_own_property1(JS_VALUE_GET_OBJ(object), key))
        return false;
    return JS_DefineAutoInitProperty(ctx, object, key, JS_AUTOINIT_ID_PROP, (void *)((uintptr_t)number << 2 | LG_MEMBER_BIT), flags);
}

static int lg_make_member(JSContext *ctx, JSProperty *property, JSShapeProperty *description)
{
    JSContext *realm = js_autoinit_get_realm(property);
    uint32_t number = (uintptr_t)property->u.init.opaque >> 2;
    bool is_accessor = !(description->flags & JS_PROP_WRITABLE);
    JSValue function = lg_hooks->member(realm, number);
    JSValue setter = is_accessor && !JS_IsException(function) ? lg_hooks->member(realm, number + 1) : JS_UNDEFINED;
    if (JS_IsException(function) || JS_IsException(setter)) {
        JS_FreeValue(ctx, function);
        return -1;
    }
    js_autoinit_free(ctx->rt, property);
    description->flags = (description->flags & ~JS_PROP_TMASK) | (is_accessor ? JS_PROP_GETSET : 0);
    if (is_accessor) {
        property->u.getset.getter = JS_IsObject(function) ? JS_VALUE_GET_OBJ(function) : NULL;
        property->u.getset.setter = JS_IsObject(setter) ? JS_VALUE_GET_OBJ(setter) : NULL;
    } else {
        property->u.value = function;
    }
    return 0;
}
