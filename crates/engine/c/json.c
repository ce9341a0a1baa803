/* Errors from JSON in Chromium's words. Text that the engine has refused is scanned again to find the fault. */

#define LG_JSON_CONTEXT 10 /* characters quoted on each side of a stray one */

typedef struct {
    JSString *text;
    uint32_t at;
} LGJson;

/* A fault is a message's beginning, or one of these. */
static const char lg_stray[] = "", lg_trailing[] = "Unexpected non-whitespace character after";

static int lg_json_peek(LGJson *json)
{
    return json->at < json->text->len ? string_get(json->text, json->at) : EOF;
}

static bool lg_json_take(LGJson *json, const char *choices)
{
    int next = lg_json_peek(json);
    bool is_taken = next > 0 && next < 128 && strchr(choices, next);
    json->at += is_taken;
    return is_taken;
}

static bool lg_json_take_all(LGJson *json, const char *choices)
{
    uint32_t start = json->at;
    while (lg_json_take(json, choices)) {}
    return json->at > start;
}

static bool lg_json_token(LGJson *json, const char *choices)
{
    lg_json_take_all(json, " \t\r\n");
    return lg_json_take(json, choices);
}

/* Starts after the opening quote. */
static const char *lg_json_string(LGJson *json)
{
    while (!lg_json_take(json, "\"")) {
        if (lg_json_peek(json) < ' ')
            return lg_json_peek(json) == EOF ? "Unterminated string in" : "Bad control character in string literal in";
        if (!lg_json_take(json, "\\")) {
            json->at++;
        } else if (lg_json_take(json, "u")) {
            for (int i = 0; i < 4; i++)
                if (!lg_json_take(json, "0123456789abcdefABCDEF"))
                    return "Bad Unicode escape in";
        } else if (!lg_json_take(json, "\"\\/bfnrt")) {
            return lg_json_peek(json) == EOF ? lg_stray : "Bad escaped character in";
        }
    }
    return NULL;
}

static const char *lg_json_number(LGJson *json)
{
    static const char digits[] = "0123456789";
    bool is_negative = lg_json_take(json, "-");
    if (lg_json_take(json, "0")) {
        if (is_digit(lg_json_peek(json)))
            return lg_stray;
    } else if (!lg_json_take_all(json, digits)) {
        return is_negative ? "No number after minus sign in" : lg_stray;
    }
    if (lg_json_take(json, ".") && !lg_json_take_all(json, digits))
        return "Unterminated fractional number in";
    if (!lg_json_take(json, "eE"))
        return NULL;
    lg_json_take(json, "+-");
    return lg_json_take_all(json, digits) ? NULL : "Exponent part is missing a number in";
}

static const char *lg_json_scalar(LGJson *json)
{
    if (lg_json_token(json, "\""))
        return lg_json_string(json);
    int first = lg_json_peek(json);
    const char *word = first == 't' ? "true" : first == 'f' ? "false" : first == 'n' ? "null" : NULL;
    if (!word)
        return lg_json_number(json);
    for (; *word; word++, json->at++)
        if (lg_json_peek(json) != *word)
            return lg_stray;
    return NULL;
}

static const char *lg_json_key(LGJson *json, const char *if_missing)
{
    const char *fault = lg_json_token(json, "\"") ? lg_json_string(json) : if_missing;
    return fault || lg_json_token(json, ":") ? fault : "Expected ':' after property name in";
}

/* `open` holds the closing bracket of each container that has begun. */
static const char *lg_json_fault(LGJson *json, DynBuf *open)
{
    const char *fault = NULL;
    while (!fault && !dbuf_error(open)) {
        if (lg_json_token(json, "[")) {
            if (!lg_json_token(json, "]")) {
                dbuf_putc(open, ']');
                continue;
            }
        } else if (lg_json_token(json, "{")) {
            if (!lg_json_token(json, "}")) {
                dbuf_putc(open, '}');
                fault = lg_json_key(json, "Expected property name or '}' in");
                continue;
            }
        } else if ((fault = lg_json_scalar(json))) {
            break;
        }
        while (open->size && lg_json_token(json, (char[]){open->buf[open->size - 1], 0}))
            open->size--;
        if (!open->size)
            return lg_json_token(json, "") || lg_json_peek(json) != EOF ? lg_trailing : NULL;
        bool is_array = open->buf[open->size - 1] == ']';
        if (!lg_json_token(json, ","))
            fault = is_array ? "Expected ',' or ']' after array element in" : "Expected ',' or '}' after property value in";
        else if (!is_array)
            fault = lg_json_key(json, "Expected double-quoted property name in");
    }
    return fault;
}

static void lg_throw_json_stray(JSContext *ctx, LGJson *json, JSValueConst text)
{
    static const char *const stringified[] = {"undefined", "NaN", "Infinity", "[object Object]"};
    uint32_t length = json->text->len, at = json->at;
    for (int i = 0; i < countof(stringified); i++)
        if (!json->text->is_wide_char && length == strlen(stringified[i]) && !memcmp(str8(json->text), stringified[i], length))
            return (void)lg_throw(ctx, JS_SYNTAX_ERROR, "\"%v\" is not valid JSON", text);
    bool is_long = length > 2 * LG_JSON_CONTEXT;
    bool cuts_start = is_long && at >= LG_JSON_CONTEXT, cuts_end = is_long && at < length - LG_JSON_CONTEXT;
    JSValue stray = js_sub_string(ctx, json->text, at, at + 1);
    JSValue quoted = js_sub_string(ctx, json->text, cuts_start ? at - LG_JSON_CONTEXT : 0, cuts_end ? at + LG_JSON_CONTEXT : length);
    lg_throw(ctx, JS_SYNTAX_ERROR, "Unexpected token '%v', %s\"%v\"%s is not valid JSON", stray,
             cuts_start ? "..." : "", quoted, cuts_end ? "..." : "");
    JS_FreeValue(ctx, stray);
    JS_FreeValue(ctx, quoted);
}

/* Replaces the pending exception, unless the text is sound and it was memory or stack that ran out. */
static void lg_reword_json_error(JSContext *ctx, const char *utf8, size_t length)
{
    JSValue text = JS_IsUncatchableError(ctx->rt->current_exception) ? JS_EXCEPTION : JS_NewStringLen(ctx, utf8, length);
    if (JS_IsException(text))
        return;
    LGJson json = {JS_VALUE_GET_STRING(text)};
    DynBuf open;
    js_dbuf_init(ctx, &open);
    const char *fault = lg_json_fault(&json, &open);
    dbuf_free(&open);
    int next = lg_json_peek(&json), line = 1, column = 1;
    if (fault == lg_stray)
        fault = next == '"' ? "Unexpected string in" : next == '-' || is_digit(next) ? "Unexpected number in" : fault;
    for (uint32_t i = 0; i < json.at; i++, column++) {
        int c = string_get(json.text, i);
        if (c == '\n' || (c == '\r' && (i + 1 == json.at || string_get(json.text, i + 1) != '\n')))
            line++, column = 0;
    }
    if (fault == lg_stray && next == EOF)
        lg_throw(ctx, JS_SYNTAX_ERROR, "Unexpected end of JSON input");
    else if (fault == lg_stray)
        lg_throw_json_stray(ctx, &json, text);
    else if (fault)
        lg_throw(ctx, JS_SYNTAX_ERROR, "%s JSON at position %d (line %d column %d)", fault, json.at, line, column);
    JS_FreeValue(ctx, text);
}

/* Prints the key by which stringify last left that object. */
static void lg_print_json_key(JSContext *ctx, DynBuf *out, const char *margin, const LGJsonStep *step)
{
    if (JS_IsUndefined(*step->keys))
        return lg_print(ctx, out, "\n    %s index %d", margin, (int)*step->index);
    JSValue key = JS_GetPropertyInt64(ctx, *step->keys, *step->index);
    lg_print(ctx, out, "\n    %s property '%v'", margin, key);
    JS_FreeValue(ctx, key);
}

static void lg_print_json_link(JSContext *ctx, DynBuf *out, const LGJsonStep *step)
{
    lg_print_json_key(ctx, out, "|    ", step->outer);
    lg_print(ctx, out, " -> object with constructor '%c'", step->object);
}

static void lg_throw_json_cycle(JSContext *ctx, JSValueConst start, const LGJsonStep *last)
{
    /* Of the objects on the way round, the first two and the last are shown. */
    const LGJsonStep *first = NULL, *second = NULL;
    for (const LGJsonStep *step = last; !js_same_value(ctx, step->object, start); step = step->outer)
        second = first, first = step;
    DynBuf path;
    js_dbuf_init(ctx, &path);
    if (first)
        lg_print_json_link(ctx, &path, first);
    if (second)
        lg_print_json_link(ctx, &path, second);
    if (second && second != last) {
        dbuf_putstr(&path, last->outer == second ? "" : "\n    |     ...");
        lg_print_json_link(ctx, &path, last);
    }
    lg_print_json_key(ctx, &path, "---", last);
    lg_throw(ctx, JS_TYPE_ERROR, "Converting circular structure to JSON\n"
             "    --> starting at object with constructor '%c'%b closes the circle", start, &path);
    dbuf_free(&path);
}
