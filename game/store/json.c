#include "store/json.h"

#include <inttypes.h>

#include "sim/memory.h"
#include "sim/visit.h"

enum {
    DEPTH_MAX = 8,
    INDENT = 2,
};

size_t checkpoint_json(const checkpoint_t *checkpoint, char out[CHECKPOINT_JSON_MAX]) {
    char *end = put_number(put_string(out, "{\"step\":"), checkpoint->step);
    end = put_number(put_string(end, ",\"turn\":"), checkpoint->turn);
    end = put_number(put_string(end, ",\"player\":["), checkpoint->player.x);
    end = put_number(put_string(end, ","), checkpoint->player.y);
    end = put_number(put_string(end, "],\"chunks\":"), checkpoint->chunks);
    end = put_string(end, ",\"digest\":{");
    for (section_t section = 0; section < SECTION_COUNT; section++) {
        end = put_string(put_string(put_string(end, "\""), section_names[section]), "\":\"");
        end = put_string(put_hex(end, checkpoint->digest[section]), "\",");
    }
    end = put_string(end - 1, "}}");
    *end = '\0';
    return (size_t)(end - out);
}

// Writes a dump, on one line and with ids that diffs can match, or a save, with labels.
typedef struct {
    visitor_t visitor;
    text_t *text;
    bool saving;
    bool empty; // nothing is in the innermost object or list yet
    int depth;
    char closers[DEPTH_MAX];
    const creature_t **labelled; // label N is on the Nth
    int32_t label_count, label_capacity;
} writer_t;

static void break_line(writer_t *writer) {
    if (writer->saving) {
        size_t indent = (size_t)(writer->depth + 1) * INDENT;
        char *end = put_string(text_reserve(writer->text, indent + 1), "\n");
        text_commit(writer->text, (char *)memset(end, ' ', indent) + indent);
    }
}

static void begin_member(writer_t *writer, const char *name) {
    text_add_bytes(writer->text, ",", !writer->empty);
    writer->empty = false;
    break_line(writer);
    if (name) {
        char *end = text_reserve(writer->text, strlen(name) + 4);
        end = put_string(put_string(put_string(end, "\""), name), "\": ");
        text_commit(writer->text, end - !writer->saving);
    }
}

static void open_bracket(writer_t *writer, const char *brackets) {
    text_add_bytes(writer->text, brackets, 1);
    writer->closers[writer->depth++] = brackets[1];
    writer->empty = true;
}

static void close_bracket(writer_t *writer) {
    writer->depth--;
    if (!writer->empty) {
        break_line(writer);
    }
    text_add_bytes(writer->text, &writer->closers[writer->depth], 1);
    writer->empty = false;
}

static void add_id(text_t *text, point_t place, bool landmark) {
    text_add(text, landmark ? "\"friend " : "\"");
    text_add_number(text, place.x);
    text_add(text, ",");
    text_add_number(text, place.y);
    text_add(text, "\"");
}

static void add_label(text_t *text, int32_t number) {
    text_add(text, "\"@");
    text_add_number(text, number);
    text_add(text, "\"");
}

static void write_identity(writer_t *writer, const creature_t *creature) {
    if (!writer->saving) {
        begin_member(writer, "id");
        add_id(writer->text, creature->home, creature_is_landmark(creature));
        return;
    }
    writer->labelled = memory_grow(writer->labelled, writer->label_count, &writer->label_capacity,
                                   sizeof(creature_t *));
    writer->labelled[writer->label_count++] = creature;
    begin_member(writer, "label");
    add_label(writer->text, writer->label_count);
}

static void write_reference(writer_t *writer, const creature_ref_t *reference, int32_t kind) {
    if (reference->set && !writer->saving) {
        add_id(writer->text, reference->home, kind == CREATURE_FRIEND);
        return;
    }
    for (int32_t i = 0; reference->set && i < writer->label_count; i++) {
        const creature_t *creature = writer->labelled[i];
        if (creature->kind == kind && point_equal(creature->home, reference->home)) {
            add_label(writer->text, i + 1);
            return;
        }
    }
    text_add(writer->text, "null");
}

static void add_hex_rows(text_t *text, const bitmap_t *bitmap) {
    char *end = text_reserve(text, CHUNK_SIZE * 9 + 1);
    for (int y = 0; y < CHUNK_SIZE; y++) {
        *end++ = y == 0 ? '"' : ' ';
        end = put_hex(end, bitmap->rows[y]);
    }
    text_commit(text, put_string(end, "\""));
}

static void add_picture_rows(text_t *text, const bitmap_t *bitmap) {
    char *end = text_reserve(text, CHUNK_SIZE * (CHUNK_SIZE + 3) + 1);
    for (int y = 0; y < CHUNK_SIZE; y++) {
        *end++ = y == 0 ? '[' : ',';
        *end++ = '"';
        for (int x = 0; x < CHUNK_SIZE; x++) {
            *end++ = ".#"[bitmap->rows[y] >> x & 1];
        }
        *end++ = '"';
    }
    text_commit(text, put_string(end, "]"));
}

static void add_route(text_t *text, const route_t *route) {
    char *end = put_string(text_reserve(text, route->length + 2), "\"");
    for (uint32_t i = 0; i < route->length; i++) {
        *end++ = ROUTE_DIGITS[route_peek(route, i)];
    }
    text_commit(text, put_string(end, "\""));
}

static void add_name(text_t *text, const char *name) {
    char *end = text_reserve(text, strlen(name) + 2);
    text_commit(text, put_string(put_string(put_string(end, "\""), name), "\""));
}

static void write_value(writer_t *writer, const field_t *field) {
    text_t *text = writer->text;
    switch (field->type) {
    case FIELD_NUMBER:
        text_add_number(text, *(const int32_t *)field->value);
        break;
    case FIELD_FLAG:
        text_add(text, *(const bool *)field->value ? "true" : "false");
        break;
    case FIELD_CHOICE: {
        uint8_t choice = *(const uint8_t *)field->value; // a dump may be of a broken state
        add_name(text, choice <= field->high ? field->names[choice] : "invalid");
        break;
    }
    case FIELD_BITS:
        text_printf(text, "\"%" PRIu64 "\"", *(const uint64_t *)field->value);
        break;
    case FIELD_BITMAP:
        (writer->saving ? add_hex_rows : add_picture_rows)(text, field->value);
        break;
    case FIELD_ROUTE:
        add_route(text, field->value);
        break;
    case FIELD_REFERENCE:
        write_reference(writer, field->value, field->low);
        break;
    default:
        open_bracket(writer, field->type == FIELD_LIST ? "[]" : "{}");
    }
}

static void write_field(visitor_t *visitor, const field_t *field) {
    writer_t *writer = (writer_t *)visitor;
    if (field->type == FIELD_END) {
        close_bracket(writer);
    } else if (field->type == FIELD_CREATURE) {
        write_identity(writer, field->value);
    } else if (field->type != FIELD_PLACE) {
        begin_member(writer, field->name);
        write_value(writer, field);
    } else if (!writer->saving) {
        begin_member(writer, "id");
        add_id(writer->text, *(const point_t *)field->value, false);
    }
}

char *dump_json(const sim_t *sim) {
    text_t text = {0};
    writer_t writer = {.visitor.field = write_field, .text = &text};
    open_bracket(&writer, "{}");
    sim_visit(sim, &writer.visitor);
    close_bracket(&writer);
    return text.bytes;
}

void json_add_saved_state(text_t *text, const sim_t *sim) {
    writer_t writer = {.visitor.field = write_field, .text = text, .saving = true};
    sim_visit(sim, &writer.visitor);
    free(writer.labelled);
}

void json_add_clear_values(text_t *text, const sim_t *sim) {
    writer_t writer = {.visitor.field = write_field, .text = text};
    begin_member(&writer, "state");
    open_bracket(&writer, "{}");
    player_visit(&sim->player, &writer.visitor);

    int32_t count = 0;
    const creature_t **simulated = sim_simulated_creatures(sim, &count);
    begin_member(&writer, "creatures");
    open_bracket(&writer, "{}");
    for (int32_t i = 0; i < count; i++) {
        const creature_t *creature = simulated[i];
        begin_member(&writer, NULL);
        add_id(text, creature->home, creature_is_landmark(creature));
        text_add(text, ":[");
        text_add_number(text, creature->at.x);
        text_add(text, ",");
        text_add_number(text, creature->at.y);
        text_add(text, "]");
    }
    free(simulated);
    close_bracket(&writer);
    close_bracket(&writer);
}
