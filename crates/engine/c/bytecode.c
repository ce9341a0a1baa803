/* Compiled code as bytes, for a later runtime of this build. */

/* No data if the code cannot be written. The caller frees the data with lg_free_bytecode. */
LGSlice lg_write_bytecode(JSContext *ctx, JSValueConst compiled)
{
    /* The copy is not the page's, so it must not bring the page to its limit. */
    size_t limit = ctx->rt->malloc_state.malloc_limit;
    ctx->rt->malloc_state.malloc_limit = 0;
    LGSlice bytes;
    bytes.data = JS_WriteObject(ctx, &bytes.length, compiled, JS_WRITE_OBJ_BYTECODE);
    ctx->rt->malloc_state.malloc_limit = limit;
    if (bytes.data)
        put_u32((uint8_t *)bytes.data + 1, UINT32_MAX); /* no checksum: whoever stores the bytes checks them */
    else
        JS_FreeValue(ctx, JS_GetException(ctx));
    return bytes;
}

void lg_free_bytecode(JSContext *ctx, LGSlice bytes)
{
    js_free(ctx, bytes.data);
}

JSValue lg_read_bytecode(JSContext *ctx, LGSlice bytes)
{
    return JS_ReadObject(ctx, bytes.data, bytes.length, JS_READ_OBJ_BYTECODE);
}
