// Compares a replay's checkpoints with the game's, and words the verdict.
#include "fields.h"
#include "keys.h"
#include "step.h"
#include "trace.h"

#include <cjson/cJSON.h>
#include <stdlib.h>

struct dt_verifier {
    dt_verifier_desc_t desc;
    dt_status_t status;
    dt_error_t error;
    int64_t calls, inspect_step;
    dt_trace_t trace; // on until the step to inspect is reached
    // Parts of the verdict, as JSON.
    dt_buffer_t last, mismatch, inspection;
    dt_buffer_t verdict;
};

dt_verifier_t *dt_verifier_new(const dt_verifier_desc_t *desc) {
    dt_verifier_t *verifier = calloc(1, sizeof *verifier);
    if (!verifier)
        return NULL;
    verifier->desc = *desc;
    uint64_t step = 0;
    if (!desc->fields) {
        dt_verifier_reject(verifier, DT_UNREADABLE, "the verifier was given no fields callback");
    } else if (desc->inspect &&
               !dt_parse_decimal(desc->inspect, strlen(desc->inspect), INT64_MAX, &step)) {
        dt_verifier_reject(verifier, DT_UNREADABLE, "the step to inspect must be a whole number");
    } else if (desc->inspect) {
        verifier->inspect_step = (int64_t)step;
        verifier->trace.on = true;
        dt_current_trace = &verifier->trace;
    }
    return verifier;
}

static bool is_rejected(const dt_verifier_t *verifier) {
    return verifier->status > DT_DESYNC;
}

void dt_verifier_reject(dt_verifier_t *verifier, dt_status_t status, const char *cause) {
    if (!verifier || is_rejected(verifier))
        return;
    verifier->status = status == DT_INCOMPATIBLE ? DT_INCOMPATIBLE : DT_UNREADABLE;
    dt_fail(&verifier->error, "%s", cause);
}

static const cJSON *member(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static void put_json(dt_buffer_t *out, const char *name, const cJSON *value) {
    char *text = cJSON_PrintUnformatted(value);
    dt_put_name(out, name);
    dt_put(out, text ? text : "null");
    cJSON_free(text);
}

static void put_entry(dt_buffer_t *list, const char *text) {
    dt_put_comma(list);
    dt_put_string(list, text);
}

// The digest's sections that differ or, failing those, the values in clear that do.
static void list_differences(dt_buffer_t *list, const cJSON *expected, const cJSON *actual) {
    const cJSON *recorded = member(expected, "digest");
    const cJSON *computed = member(actual, "digest");
    for (const cJSON *each = computed->child; each; each = each->next) {
        if (!cJSON_Compare(each, member(recorded, each->string), true))
            put_entry(list, each->string);
    }
    for (const cJSON *each = recorded->child; each; each = each->next) {
        if (!member(computed, each->string))
            put_entry(list, each->string);
    }
    if (list->size)
        return;
    for (const cJSON *each = actual->child; each; each = each->next) {
        const cJSON *other = member(expected, each->string);
        if (other && !cJSON_Compare(each, other, true))
            put_entry(list, each->string);
    }
}

static void note_mismatch(dt_verifier_t *verifier, int64_t step, const dt_buffer_t *sections,
                          const cJSON *expected, const cJSON *actual) {
    dt_buffer_t *out = &verifier->mismatch;
    verifier->status = DT_DESYNC;
    dt_put(out, "{\"step\":");
    dt_put_int(out, step);
    if (member(actual, "turn"))
        put_json(out, "turn", member(actual, "turn"));
    dt_put(out, ",\"sections\":[");
    dt_put_buffer(out, sections);
    dt_put(out, "]");
    put_json(out, "expected", expected);
    put_json(out, "actual", actual);
    dt_put(out, "}");
}

static void compare(dt_verifier_t *verifier, int64_t step, const char *recorded,
                    const char *computed) {
    // Almost every line is the very bytes that were computed, and needs no parsing.
    size_t length = strlen(computed);
    if (strncmp(recorded, computed, length) == 0 &&
        !recorded[length + strspn(recorded + length, "\r\n")])
        return;

    cJSON *expected = cJSON_ParseWithOpts(recorded, NULL, true);
    cJSON *actual = cJSON_Parse(computed);
    dt_buffer_t sections = {0};
    if (!actual) {
        dt_verifier_reject(verifier, DT_UNREADABLE, "out of memory");
    } else if (!cJSON_IsObject(member(expected, "digest"))) {
        verifier->status = DT_UNREADABLE;
        dt_fail(&verifier->error, "the checkpoint of step %lld is damaged: %.80s", (long long)step,
                recorded);
    } else {
        list_differences(&sections, expected, actual);
        if (sections.size || sections.failed)
            note_mismatch(verifier, step, &sections, expected, actual);
    }
    dt_buffer_free(&sections);
    cJSON_Delete(expected);
    cJSON_Delete(actual);
}

// Done at each step up to the one asked for, since any of them may be the file's last.
static void inspect(dt_verifier_t *verifier, int64_t step) {
    dt_buffer_t *out = &verifier->inspection;
    dt_buffer_clear(out);
    dt_put(out, ",\"draws\":");
    dt_put_draws(out, &verifier->trace);
    dt_put(out, ",\"state\":");
    if (!dt_put_dump(out, verifier->desc.fields, verifier->desc.game, &verifier->error)) {
        verifier->status = DT_UNREADABLE;
        dt_buffer_clear(out);
    }
    verifier->trace.on = step < verifier->inspect_step;
}

// Not inlined, so that its frame is gone when the next step begins.
static __attribute__((noinline)) bool verify(dt_verifier_t *verifier, const char *recorded) {
    if (!verifier || is_rejected(verifier))
        return false;
    int64_t step = verifier->calls++;
    dt_buffer_t *last = &verifier->last;
    dt_buffer_clear(last);
    if (!dt_put_checkpoint(last, verifier->desc.fields, verifier->desc.game, &step,
                           &verifier->error)) {
        verifier->status = DT_UNREADABLE;
        dt_buffer_clear(last);
        return false;
    }
    const char *computed = dt_buffer_text(last);
    if (!computed)
        dt_verifier_reject(verifier, DT_UNREADABLE, "out of memory");
    else if (recorded && verifier->status == DT_OK)
        compare(verifier, step, recorded, computed);
    if (verifier->trace.on && !is_rejected(verifier))
        inspect(verifier, step);
    return verifier->status == DT_OK || (verifier->status == DT_DESYNC && verifier->trace.on);
}

bool dt_verify_step(dt_verifier_t *verifier, const char *recorded) {
    return dt_begin_step(verify(verifier, recorded));
}

dt_status_t dt_verifier_status(const dt_verifier_t *verifier) {
    return verifier ? verifier->status : DT_UNREADABLE;
}

static void put_or_null(dt_buffer_t *out, const char *name, const dt_buffer_t *part) {
    dt_put_name(out, name);
    dt_put_buffer(out, part);
    if (!part->size)
        dt_put(out, "null");
}

const char *dt_verdict(dt_verifier_t *verifier) {
    static const char out_of_memory[] = "{\"status\":\"unreadable\",\"error\":\"out of memory\"}";
    static const char *const status_names[] = {
        [DT_OK] = "ok",
        [DT_DESYNC] = "desync",
        [DT_UNREADABLE] = "unreadable",
        [DT_INCOMPATIBLE] = "incompatible",
    };
    if (!verifier)
        return out_of_memory;
    dt_buffer_t *out = &verifier->verdict;
    dt_buffer_clear(out);
    dt_put(out, "{\"file\":");
    dt_put_string(out, verifier->desc.file ? verifier->desc.file : "");
    dt_put_name(out, "status");
    dt_put_string(out, status_names[verifier->status]);
    if (is_rejected(verifier)) {
        dt_put_name(out, "error");
        dt_put_string(out, verifier->error.message);
    }
    put_or_null(out, "last", &verifier->last);
    put_or_null(out, "mismatch", &verifier->mismatch);
    dt_put_buffer(out, &verifier->inspection);
    dt_put(out, "}");
    return dt_buffer_text(out) ? out->bytes : out_of_memory;
}

void dt_verifier_destroy(dt_verifier_t *verifier) {
    if (!verifier)
        return;
    dt_trace_free(&verifier->trace);
    dt_buffer_free(&verifier->last);
    dt_buffer_free(&verifier->mismatch);
    dt_buffer_free(&verifier->inspection);
    dt_buffer_free(&verifier->verdict);
    free(verifier);
}
