/* The internal slots of built-in objects, out of the page's reach, for cloning and printing. */

/* Mirrors `Class` in src/builtins.rs. */
typedef enum {
    LG_PRIMITIVE, LG_ORDINARY, LG_ARRAY, LG_ERROR, LG_DOM_EXCEPTION, LG_BOXED, LG_DATE, LG_REGEXP, LG_MAP, LG_SET,
    LG_BUFFER, LG_VIEW, LG_PROMISE, LG_FUNCTION, LG_PROXY, LG_NATIVE, LG_OPAQUE,
} LGClass;

LGClass lg_class(JSContext *ctx, JSValueConst value)
{
    JSClassID id = JS_GetClassID(value);
    switch (id) {
    case JS_INVALID_CLASS_ID: return LG_PRIMITIVE;
    case JS_CLASS_OBJECT: return LG_ORDINARY;
    case JS_CLASS_ARRAY: return LG_ARRAY;
    case JS_CLASS_ERROR: return LG_ERROR;
    case JS_CLASS_DOM_EXCEPTION: return LG_DOM_EXCEPTION;
    case JS_CLASS_NUMBER: case JS_CLASS_STRING: case JS_CLASS_BOOLEAN:
    case JS_CLASS_BIG_INT: case JS_CLASS_SYMBOL: return LG_BOXED;
    case JS_CLASS_DATE: return LG_DATE;
    case JS_CLASS_REGEXP: return LG_REGEXP;
    case JS_CLASS_MAP: return LG_MAP;
    case JS_CLASS_SET: return LG_SET;
    case JS_CLASS_ARRAY_BUFFER: return LG_BUFFER;
    case JS_CLASS_PROMISE: return LG_PROMISE;
    case JS_CLASS_PROXY: return LG_PROXY;
    case LG_CLASS_PLAIN: case LG_CLASS_EXOTIC: return LG_NATIVE;
    }
    if (id >= JS_CLASS_UINT8C_ARRAY && id <= JS_CLASS_DATAVIEW)
        return LG_VIEW;
    return JS_IsFunction(ctx, value) ? LG_FUNCTION : LG_OPAQUE;
}

/* The primitive inside a boxed value or a date, or a regular expression's source. */
JSValue lg_inner_value(JSContext *ctx, JSValueConst value)
{
    switch (lg_class(ctx, value)) {
    case LG_BOXED: case LG_DATE: return js_dup(JS_VALUE_GET_OBJ(value)->u.object_data);
    case LG_REGEXP: return js_regexp_get_source(ctx, value);
    default: return JS_UNDEFINED;
    }
}

/* A regular expression's compiled form, which holds its flags. */
JSValue lg_regexp_program(JSContext *ctx, JSValueConst value)
{
    JSRegExp *regexp = js_get_regexp(ctx, value, true);
    return regexp ? js_dup(JS_MKPTR(JS_TAG_STRING, regexp->bytecode)) : JS_EXCEPTION;
}

JSValue lg_new_regexp(JSContext *ctx, JSValue source, JSValue program)
{
    return js_regexp_constructor_internal(ctx, JS_UNDEFINED, source, program);
}

JSValue lg_new_big_int(JSContext *ctx, JSValueConst digits)
{
    return JS_ToBigIntFree(ctx, js_dup(digits));
}

JSValue lg_new_error(JSContext *ctx, JSValueConst name, JSValueConst message)
{
    static const JSAtom names[] = {
        [JS_EVAL_ERROR] = JS_ATOM_EvalError, [JS_RANGE_ERROR] = JS_ATOM_RangeError,
        [JS_REFERENCE_ERROR] = JS_ATOM_ReferenceError, [JS_SYNTAX_ERROR] = JS_ATOM_SyntaxError,
        [JS_TYPE_ERROR] = JS_ATOM_TypeError, [JS_URI_ERROR] = JS_ATOM_URIError,
    };
    JSAtom wanted = JS_ValueToAtom(ctx, name);
    JSValue prototype = ctx->class_proto[JS_CLASS_ERROR];
    for (int i = 0; i < countof(names); i++)
        if (names[i] == wanted)
            prototype = ctx->native_error_proto[i];
    JS_FreeAtom(ctx, wanted);
    JSValue error = JS_NewObjectProtoClass(ctx, prototype, JS_CLASS_ERROR);
    if (JS_IsException(error))
        return error;
    lg_add_stack_accessor(ctx, error);
    if (!JS_IsUndefined(message))
        JS_DefinePropertyValue(ctx, error, JS_ATOM_message, js_dup(message), JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE);
    build_backtrace(ctx, error, JS_UNDEFINED, NULL, 0, 0, 0);
    return error;
}

JSValue lg_new_dom_exception(JSContext *ctx, JSValueConst name, JSValueConst message)
{
    return js_domexception_constructor0(ctx, JS_UNDEFINED, 2, (JSValueConst[]){message, name}, 0);
}

JSValue lg_iterator_prototype(JSContext *ctx, bool is_async)
{
    return js_dup(is_async ? ctx->async_iterator_proto : ctx->class_proto[JS_CLASS_ITERATOR]);
}

JSValue lg_array_prototype(JSContext *ctx)
{
    return js_dup(ctx->class_proto[JS_CLASS_ARRAY]);
}

JSValue lg_new_collection(JSContext *ctx, bool is_set)
{
    return js_map_constructor(ctx, JS_UNDEFINED, 0, NULL, is_set ? MAGIC_SET : 0);
}

JSValue lg_collection_add(JSContext *ctx, JSValueConst collection, JSValueConst key, JSValueConst value)
{
    return js_map_set(ctx, collection, 2, (JSValueConst[]){key, value}, JS_IsSet(collection) ? MAGIC_SET : 0);
}

/* A set's members, or a map's keys and values in turn. */
JSValue lg_collection_items(JSContext *ctx, JSValueConst collection)
{
    bool is_set = JS_IsSet(collection);
    JSMapState *map = JS_GetOpaque2(ctx, collection, is_set ? JS_CLASS_SET : JS_CLASS_MAP);
    JSValue items = map ? js_allocate_fast_array(ctx, (int64_t)map->record_count << !is_set) : JS_EXCEPTION;
    if (JS_IsException(items))
        return items;
    JSValue *next = JS_VALUE_GET_OBJ(items)->u.array.u.values;
    struct list_head *link;
    list_for_each(link, &map->records) {
        JSMapRecord *record = list_entry(link, JSMapRecord, link);
        if (record->empty)
            continue;
        *next++ = js_dup(record->key);
        if (!is_set)
            *next++ = js_dup(record->value);
    }
    return items;
}

/* The length of an array that has no holes and no other properties, or -1. */
int64_t lg_dense_length(JSValueConst value)
{
    JSObject *p = JS_VALUE_GET_OBJ(value);
    if (!JS_IsArray(value) || !p->fast_array || p->shape->prop_count != 1)
        return -1;
    JSValue length = p->prop[0].u.value;
    return JS_VALUE_GET_TAG(length) == JS_TAG_INT && JS_VALUE_GET_INT(length) == p->u.array.count
        ? (int64_t)p->u.array.count : -1;
}

JSValue lg_new_array(JSContext *ctx, uint32_t length)
{
    return js_allocate_fast_array(ctx, length);
}

JSValue lg_own_keys_of(JSContext *ctx, JSValueConst object)
{
    return JS_GetOwnPropertyNames2(ctx, object, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY, JS_ITERATOR_KIND_KEY);
}

/* A data property's value without running a getter: uninitialized for an accessor or a missing one. */
JSValue lg_peek(JSContext *ctx, JSValueConst object, JSAtom key)
{
    JSPropertyDescriptor found;
    int has = JS_GetOwnProperty(ctx, &found, object, key);
    if (has <= 0)
        return has ? JS_EXCEPTION : JS_UNINITIALIZED;
    JSValue value = found.flags & JS_PROP_GETSET ? JS_UNINITIALIZED : js_dup(found.value);
    js_free_desc(ctx, &found);
    return value;
}

int lg_has_own(JSContext *ctx, JSValueConst object, JSAtom key)
{
    return JS_GetOwnProperty(ctx, NULL, object, key);
}

/* Records: ordinary objects that share a shape of plain, enumerable, string-named data properties. */

const JSShape *lg_shape(JSValueConst value)
{
    bool shared = JS_GetClassID(value) == JS_CLASS_OBJECT && JS_VALUE_GET_OBJ(value)->shape->is_hashed;
    return shared ? JS_VALUE_GET_OBJ(value)->shape : NULL;
}

bool lg_is_record(JSContext *ctx, JSValueConst value)
{
    JSShape *shape = (JSShape *)lg_shape(value);
    uint32_t index;
    for (int i = 0; shape && i < shape->prop_count; i++) {
        JSShapeProperty *property = &get_shape_prop(shape)[i];
        if (property->flags != JS_PROP_C_W_E || property->atom == JS_ATOM_NULL
            || JS_AtomGetKind(ctx, property->atom) != JS_ATOM_KIND_STRING || JS_AtomIsArrayIndex(ctx, &index, property->atom))
            return false;
    }
    return shape;
}

/* A record of the same shape whose fields are all undefined. */
JSValue lg_new_record(JSContext *ctx, JSValueConst model)
{
    JSShape *shape = JS_VALUE_GET_OBJ(model)->shape;
    JSValue record = JS_NewObjectFromShape(ctx, js_dup_shape(shape), JS_CLASS_OBJECT, NULL);
    for (int i = 0; !JS_IsException(record) && i < shape->prop_count; i++)
        JS_VALUE_GET_OBJ(record)->prop[i].u.value = JS_UNDEFINED;
    return record;
}

/* NULL unless the object still has the model's shape. */
JSValue *lg_record_field(JSValueConst object, JSValueConst model, uint32_t index)
{
    const JSShape *shape = lg_shape(object);
    return shape && shape == lg_shape(model) && index < shape->prop_count
        ? &JS_VALUE_GET_OBJ(object)->prop[index].u.value : NULL;
}

/* Buffers and views. */

typedef struct {
    JSValue buffer;
    int kind; /* a JSTypedArrayEnum, or one past the last for a DataView */
    uint32_t offset, byte_length;
    bool tracks_length, out_of_bounds;
} LGView;

static bool lg_describe_view(JSValueConst value, LGView *view)
{
    JSClassID id = JS_GetClassID(value);
    if (id < JS_CLASS_UINT8C_ARRAY || id > JS_CLASS_DATAVIEW)
        return false;
    JSObject *p = JS_VALUE_GET_OBJ(value);
    JSTypedArray *array = p->u.typed_array;
    bool is_data_view = id == JS_CLASS_DATAVIEW;
    bool gone = is_data_view ? dataview_is_oob(p) : typed_array_is_oob(p);
    uint32_t length = gone ? 0
        : !is_data_view ? p->u.array.count << typed_array_size_log2(id)
        : array->track_rab ? array->buffer->u.array_buffer->byte_length - array->offset : array->length;
    *view = (LGView){JS_MKPTR(JS_TAG_OBJECT, array->buffer), id - JS_CLASS_UINT8C_ARRAY, array->offset, length, array->track_rab, gone};
    return true;
}

/* The buffer is undefined if the value is no view. */
LGView lg_view(JSValueConst value)
{
    LGView view = {JS_UNDEFINED};
    if (lg_describe_view(value, &view))
        js_dup(view.buffer);
    return view;
}

JSValue lg_new_view(JSContext *ctx, const LGView *view)
{
    JSClassID id = JS_CLASS_UINT8C_ARRAY + view->kind;
    uint32_t length = id >= JS_CLASS_DATAVIEW ? view->byte_length : view->byte_length >> typed_array_size_log2(id);
    JSValueConst args[] = {view->buffer, js_uint32(view->offset), view->tracks_length ? JS_UNDEFINED : js_uint32(length)};
    return id >= JS_CLASS_DATAVIEW ? js_dataview_constructor(ctx, JS_UNDEFINED, 3, args) : JS_NewTypedArray(ctx, 3, args, view->kind);
}

/* The bytes of a buffer or view; none if it is detached or is something else. */
LGSlice lg_bytes(JSValueConst value)
{
    LGView view = {value, 0, 0, UINT32_MAX};
    lg_describe_view(value, &view);
    JSArrayBuffer *buffer = JS_GetOpaque(view.buffer, JS_CLASS_ARRAY_BUFFER);
    if (!buffer || buffer->detached || view.out_of_bounds)
        return (LGSlice){NULL, 0};
    return (LGSlice){buffer->data + view.offset, min_uint32(view.byte_length, buffer->byte_length)};
}

/* A buffer's maxByteLength; -1 if it has a fixed length, -2 if it is detached. */
int lg_buffer_capacity(JSValueConst value)
{
    JSArrayBuffer *buffer = JS_GetOpaque(value, JS_CLASS_ARRAY_BUFFER);
    return !buffer || buffer->detached ? -2 : buffer->max_byte_length;
}

JSValue lg_new_buffer(JSContext *ctx, LGSlice bytes, int capacity)
{
    uint64_t most = capacity;
    return js_array_buffer_constructor3(ctx, JS_UNDEFINED, bytes.length, capacity < 0 ? NULL : &most,
                                        JS_CLASS_ARRAY_BUFFER, bytes.data, js_array_buffer_realloc, NULL, true);
}

/* Strings. */

/* The characters of a flat string, as Latin-1 bytes or as UTF-16 units. */
LGSlice lg_characters(JSValueConst value, bool *is_wide)
{
    if (JS_VALUE_GET_TAG(value) != JS_TAG_STRING)
        return (LGSlice){NULL, 0};
    JSString *string = JS_VALUE_GET_STRING(value);
    *is_wide = string->is_wide_char;
    return (LGSlice){*is_wide ? (void *)str16(string) : (void *)str8(string), string->len};
}

JSValue lg_new_string(JSContext *ctx, LGSlice text, int encoding)
{
    if (text.length > JS_STRING_LEN_MAX)
        return JS_ThrowRangeError(ctx, "Invalid string length");
    switch (encoding) {
    case 0: return JS_NewStringLen(ctx, text.data, text.length);
    case 1: return js_new_string8_len(ctx, text.data, text.length);
    default: return JS_NewStringUTF16(ctx, text.data, text.length);
    }
}

JSAtom lg_new_key(JSContext *ctx, LGSlice utf8)
{
    return JS_NewAtomLen(ctx, utf8.data, utf8.length);
}

JSAtom lg_well_known_symbol(int which)
{
    static const JSAtom symbols[] = {JS_ATOM_Symbol_iterator, JS_ATOM_Symbol_asyncIterator, JS_ATOM_Symbol_toStringTag, JS_ATOM_Symbol_unscopables};
    return symbols[which];
}

/* Calls and promises. */

/* With a pointer to `self`, the parameters fit in registers. */
JSValue lg_call(JSContext *ctx, JSValueConst function, const JSValue *self, LGSlice arguments)
{
    return JS_Call(ctx, function, LG_HALVES(*self), arguments.length, arguments.data);
}

JSValue lg_construct(JSContext *ctx, JSValueConst constructor, LGSlice arguments)
{
    return JS_CallConstructor(ctx, constructor, arguments.length, arguments.data);
}

JSValue lg_parse_json(JSContext *ctx, JSValueConst text)
{
    return js_json_parse(ctx, JS_UNDEFINED, 1, (JSValueConst[]){text, JS_UNDEFINED});
}

JSValue lg_new_weak_ref(JSContext *ctx, JSValueConst target)
{
    return js_weakref_constructor(ctx, ctx->function_proto, 1, &target);
}

JSValue lg_deref(JSContext *ctx, JSValueConst weak_ref)
{
    return js_weakref_deref(ctx, weak_ref, 0, NULL);
}
