/* What ECMAScript leaves open or out, and pages rely on. */

/* RegExp.$1 and its kin. https://github.com/tc39/proposal-regexp-legacy-features */

enum { LG_LAST_PAREN = 10, LG_LEFT_CONTEXT, LG_RIGHT_CONTEXT, LG_INPUT };
_Static_assert(countof(((LGState *)0)->match_ranges) == LG_LAST_PAREN + 1, "the match, nine groups and the last");

static void lg_remember_match(JSContext *ctx, JSString *input, uint8_t **captures, int count)
{
    LGState *host = &ctx->rt->host;
    set_value(ctx, &host->match_input, js_dup(JS_MKPTR(JS_TAG_STRING, input)));
    for (int i = 0; i <= LG_LAST_PAREN; i++) {
        int group = i < LG_LAST_PAREN ? i : max_int(count - 1, 1);
        bool is_set = group < count && captures[2 * group] && captures[2 * group + 1];
        for (int side = 0; side < 2; side++)
            host->match_ranges[i][side] = is_set ? (captures[2 * group + side] - str8(input)) >> input->is_wide_char : 0;
    }
}

static JSValue lg_get_match_part(JSContext *ctx, JSValueConst self, int part)
{
    LGState *host = &ctx->rt->host;
    if (!JS_IsString(host->match_input))
        return js_empty_string(ctx->rt);
    JSString *input = JS_VALUE_GET_STRING(host->match_input);
    switch (part) {
    case LG_LEFT_CONTEXT: return js_sub_string(ctx, input, 0, host->match_ranges[0][0]);
    case LG_RIGHT_CONTEXT: return js_sub_string(ctx, input, host->match_ranges[0][1], input->len);
    case LG_INPUT: return js_dup(host->match_input);
    default: return js_sub_string(ctx, input, host->match_ranges[part][0], host->match_ranges[part][1]);
    }
}

static void lg_add_regexp_statics(JSContext *ctx, JSValueConst constructor)
{
    static const char *const names[][2] = {
        {"$&", "lastMatch"}, {"$1"}, {"$2"}, {"$3"}, {"$4"}, {"$5"}, {"$6"}, {"$7"}, {"$8"}, {"$9"},
        {"$+", "lastParen"}, {"$`", "leftContext"}, {"$'", "rightContext"}, {"$_", "input"},
    };
    JSCFunctionType get = {.getter_magic = lg_get_match_part};
    for (int part = 0; part < countof(names); part++) {
        JSValue getter = JS_NewCFunction2(ctx, get.generic, "", 0, JS_CFUNC_getter_magic, part);
        for (int i = 0; i < 2 && names[part][i]; i++) {
            JSAtom key = JS_NewAtom(ctx, names[part][i]);
            JS_DefinePropertyGetSet(ctx, constructor, key, js_dup(getter), JS_UNDEFINED, JS_PROP_CONFIGURABLE);
            JS_FreeAtom(ctx, key);
        }
        JS_FreeValue(ctx, getter);
    }
}

/* V8 sorts a short array by binary insertion. Unless it is very short, the run that it starts with stays. */
static void lg_sort_short(void *items, size_t count, void *context)
{
    ValueSlot *slots = items, moved;
    size_t run = 1;
    bool seeks_run = count >= 16;
    bool is_descending = seeks_run && js_array_cmp_generic(&slots[run++], &slots[0], context) < 0;
    while (seeks_run && run < count && (js_array_cmp_generic(&slots[run], &slots[run - 1], context) < 0) == is_descending)
        run++;
    for (size_t i = 0; is_descending && i < run / 2; i++)
        moved = slots[i], slots[i] = slots[run - 1 - i], slots[run - 1 - i] = moved;
    for (; run < count; run++) {
        size_t left = 0, right = run;
        while (left < right) {
            size_t middle = left + (right - left) / 2;
            if (js_array_cmp_generic(&slots[run], &slots[middle], context) < 0)
                right = middle;
            else
                left = middle + 1;
        }
        moved = slots[run];
        memmove(&slots[left + 1], &slots[left], (run - left) * sizeof(*slots));
        slots[left] = moved;
    }
}
